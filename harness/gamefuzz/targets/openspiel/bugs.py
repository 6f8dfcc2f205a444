"""Reads the file of a real bug, and applies its edits to the sources in the open_spiel wheel.

docs/bugs.md describes the format. The wheel itself is never changed.
"""

import hashlib
import itertools
import os
import posixpath
import re
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError, model_validator

from gamefuzz.documents import MAX_FILE_MB, parse_document, read_text
from gamefuzz.errors import InputError, did_you_mean
from gamefuzz.model.bugs import Edit, RealBug
from gamefuzz.model.games import OpenSpielSource, shipped_bugs
from gamefuzz.targets.openspiel import specs, stock
from gamefuzz.targets.openspiel.checks import CHECKS

_MARKER = "gf_bug_reached"
_ALWAYS_CHECKED = "dead-end"
_SUFFIXES = (".yaml", ".yml")
_NAME_AND_PARAMETERS = re.compile(r"(.+?)\s*(\(\s*\w+\s*=.*\))?", re.DOTALL)
_CAUSES = {
    "missing": "this key is needed",
    "extra_forbidden": "unknown key",
    "model_type": "expected `key: value` pairs",
    "string_pattern_mismatch": "expected the hexadecimal hash of a commit",
    "string_type": "expected text, in quotes if it has a colon or starts with a bracket",
}

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_Hex = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[0-9a-fA-F]{7,64}$")]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, value: object) -> object:
        """Reads keys in any case and with - for _. A key without a value counts as left out."""
        if not isinstance(value, dict):
            return value
        return {key.lower().replace("-", "_"): it for key, it in value.items() if it is not None}


class _EditSection(_Section):
    file: _Text
    sha256: _Text
    lines: str | None = None
    after: int | None = None
    code: str = ""


class _BugSection(_Section):
    commit: _Hex
    defect: _Text
    game: _Text
    checks: list[str] | str = []
    rule_bug: bool = False
    edits: list[_EditSection]
    trace: list[_Text] = []


def find_bug(text: str, folder: Path = Path()) -> Path:
    """The file of the shipped bug with this name, or the YAML file at this path from `folder`."""
    text, known = text.strip(), shipped_bugs()
    if text.lower().endswith(_SUFFIXES):
        if not os.path.isfile(folder / text):  # noqa: PTH113
            raise InputError(f"there is no file {folder / text}")
        return folder / text
    if found := known.get(text.lower().replace("-", "_")):
        return found
    raise InputError(f"unknown bug {text!r}; {did_you_mean(text, known)}")


def bug_source(path: Path) -> OpenSpielSource:
    """The game that a bug's file names, with the bug in it."""
    return OpenSpielSource(spec=load_bug(path).spec, bug=path)


def named_source(text: str) -> OpenSpielSource:
    """The source for a bug's name or file, which `(key=value)` may follow to change parameters."""
    found = _NAME_AND_PARAMETERS.fullmatch(text.strip())
    path = find_bug(found[1] if found else "")
    game, parameters = specs.split(load_bug(path).spec)
    parameters |= specs.split((found and found[2]) or "")[1]
    return OpenSpielSource(spec=specs.join(game, parameters), bug=path)


def real_bug(source: OpenSpielSource) -> RealBug | None:
    return load_bug(source.bug) if source.bug else None


def load_bug(path: Path) -> RealBug:
    """Reads a bug's file and checks it against the wheel. Any fault raises an InputError."""
    return _parsed(path, read_text(path, "a bug's file", MAX_FILE_MB))


@lru_cache(maxsize=256)
def _parsed(path: Path, text: str) -> RealBug:
    document = parse_document(path, text)
    try:
        return _checked(path.stem, _BugSection.model_validate(document.data))
    except ValidationError as error:
        problems = []
        for each in error.errors():
            place, cause = each["loc"], _CAUSES.get(each["type"], each["msg"])
            if each["type"] == "missing":
                place, cause = place[:-1], f"{place[-1]}: {cause}"
            problems.append(document.problem(place, cause))
        raise InputError("\n".join(problems)) from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _checked(name: str, section: _BugSection) -> RealBug:
    spec = specs.tidy(section.game)
    for game in stock.names_in(spec) or [spec]:
        if game not in stock.games():
            hint = did_you_mean(game, stock.games())
            raise InputError(f"game: OpenSpiel has no C++ game {game!r}; {hint}")
    edits = sorted(map(_edit, section.edits), key=lambda it: (it.file, it.first, it.last))
    for one, other in itertools.pairwise(edits):
        if one.file == other.file and other.first <= one.last:
            raise InputError(f"two edits overlap at line {other.first} of {one.file}")
    if not any(_MARKER in edit.code for edit in edits):
        raise InputError(f"no edit calls {_MARKER}(); call it where the faulty code starts")
    return RealBug(
        name=name,
        commit=section.commit,
        defect=section.defect,
        spec=spec,
        checks=_checks(section.checks),
        is_rule_bug=section.rule_bug,
        trace=tuple(section.trace),
        edits=tuple(edits),
    )


def _checks(listed: list[str] | str) -> frozenset[str]:
    words = listed.split(",") if isinstance(listed, str) else listed
    names = {word.strip().lower().replace("_", "-") for word in words} - {""}
    known = [check.name for check in CHECKS]
    if unknown := sorted(names.difference(known)):
        raise InputError(f"checks: unknown check {unknown[0]!r}; {did_you_mean(unknown[0], known)}")
    return frozenset({*names, _ALWAYS_CHECKED})


def _edit(section: _EditSection) -> Edit:
    file = posixpath.normpath(section.file)
    if not (file.startswith(stock.GAME_FOLDERS) and stock.exists(file)):
        folders = " or ".join(stock.GAME_FOLDERS)
        raise InputError(f"the open_spiel wheel has no file {section.file} under {folders}")
    content = (stock.site() / file).read_bytes()
    if (digest := hashlib.sha256(content).hexdigest()) != section.sha256.lower():
        raise InputError(
            f"the edit is for another version of {file}: the installed one has the sha256 "
            f"{digest}, not {section.sha256}"
        )
    if (section.lines is None) == (section.after is None):
        raise InputError(f"an edit of {file} needs either `lines` to replace or `after` to insert")
    count = len(content.splitlines())
    if section.after is not None:
        if not 0 <= section.after <= count:
            raise InputError(f"after: {file} has no line {section.after}, as it ends at {count}")
        return Edit(file, section.after + 1, section.after, section.code)
    found = re.fullmatch(r"(\d{1,9})(?:\s*-\s*(\d{1,9}))?", str(section.lines).strip())
    first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    if not 1 <= first <= last <= count:
        raise InputError(f"lines: {section.lines!r} is no line or range within 1-{count} of {file}")
    return Edit(file, first, last, section.code)


def edited_files(bug: RealBug) -> dict[str, bytes]:
    """Each file that the bug edits, by its path in the wheel.

    All other lines keep their numbers, so a failure has one place with and without the edits. New
    code has the number of the line where its edit starts.
    """
    files = {}
    for file, edits in itertools.groupby(bug.edits, key=lambda edit: edit.file):
        lines = (stock.site() / file).read_bytes().splitlines()
        for edit in reversed(list(edits)):
            code = (f"#line {edit.first}\n{line}" for line in edit.code.splitlines())
            new = [*code, f"#line {edit.last + 1}"]
            lines[edit.first - 1 : edit.last] = map(str.encode, new)
        declaration = f'extern "C" void {_MARKER}();\n#line 1'.encode()
        files[file] = b"\n".join([declaration, *lines, b""])
    return files
