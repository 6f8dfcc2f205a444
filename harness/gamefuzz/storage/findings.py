"""Stores a finding as NAME.json, with its moves as text, beside NAME.input, its bytes."""

import hashlib
import itertools
import operator
import os
from functools import cache, partial
from pathlib import Path

from pydantic import Field, PositiveInt

from gamefuzz.errors import InputError, did_you_mean
from gamefuzz.files import replace_file
from gamefuzz.model.against import Against
from gamefuzz.model.findings import Finding, FindingKind
from gamefuzz.model.games import (
    Framework,
    Game,
    Source,
    bug_file,
    make_source,
    published_games,
    shipped_bugs,
    shipped_games,
    source_keys,
    source_settings,
)
from gamefuzz.model.profiles import Difference, Profile
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.storage.manifest import MANIFEST, load_manifest
from gamefuzz.storage.snapshot import source_folder
from gamefuzz.storage.versioned import Stored, decode_model, encode_model

FORMAT = 1
INPUT_SUFFIX = ".input"


class SourceLink(Stored):
    """A shipped game's name, or paths relative to the finding's folder."""

    shipped: str | None = None
    path: str | None = None
    include: tuple[str, ...] = ()
    entry: str | None = None
    spec: str | None = None
    bug: str | None = Field(default=None, exclude_if=operator.not_)
    """A shipped bug's name, or the path of a bug's file."""


class AgainstLink(Stored):
    framework: Framework
    source: SourceLink
    mapping: str | None = None


class StoredFinding(Stored):
    format: int = FORMAT
    game: str
    framework: Framework
    source: SourceLink
    variant: str
    profile: Profile = Profile.AS_DESCRIBED
    differences: tuple[Difference, ...] = ()
    depth: PositiveInt
    sanitizer: Sanitizer = Sanitizer.NONE
    kind: FindingKind
    message: str = ""
    location: str | None = None
    in_precondition: bool = False
    hang_limit_seconds: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    memory_limit_mb: PositiveInt | None = None
    moves: tuple[str, ...]
    checks: tuple[str, ...] | None = Field(default=None, exclude_if=lambda value: value is None)
    check: str | None = Field(default=None, exclude_if=operator.not_)
    state: str | None = Field(default=None, exclude_if=operator.not_)
    state_after: str | None = Field(default=None, exclude_if=operator.not_)
    output: str = Field(default="", exclude_if=operator.not_)
    stack: tuple[str, ...] = Field(default=(), exclude_if=operator.not_)
    against: AgainstLink | None = Field(default=None, exclude_if=operator.not_)
    in_other: bool = Field(default=False, exclude_if=operator.not_)


_SHARED = StoredFinding.model_fields.keys() - {"format", "framework", "source", "against"}
"""The fields that a `Finding` has too, with the same meaning."""


def save_finding(finding: Finding, path: Path) -> None:
    """Writes `path`, which ends in .json, and the input beside it. The JSON appears last."""
    path.parent.mkdir(parents=True, exist_ok=True)
    link, against = _links(finding, path.parent.resolve())
    shared = {key: getattr(finding, key) for key in _SHARED}
    stored = StoredFinding(framework=finding.framework, source=link, against=against, **shared)
    if finding.input is None:
        path.with_suffix(INPUT_SUFFIX).unlink(missing_ok=True)
    else:
        replace_file(path.with_suffix(INPUT_SUFFIX), finding.input)
    replace_file(path, encode_model(stored))


def read_stored_finding(path: Path) -> StoredFinding:
    """Returns the JSON file as it is, without looking for the game."""
    if not path.is_file():
        raise InputError(f"{path} is not a finding: name a .json file in a findings folder")
    return decode_model(StoredFinding, path.read_bytes(), newest=FORMAT, name=str(path))


def load_finding(path: Path) -> Finding:
    """Reads a finding, given either of its two files."""
    if path.suffix == INPUT_SUFFIX:
        path = path.with_suffix(".json")
    stored = read_stored_finding(path)
    input_file = path.with_suffix(INPUT_SUFFIX)
    source = _follow(stored.framework, stored.source, path)
    file = source.path or bug_file(source)
    copy = _copy_in_results(stored, path) if file and not file.exists() else None
    return Finding(
        source=copy or source,
        against=_follow_against(stored.against, path) if stored.against else None,
        is_on_copy=copy is not None,
        input=input_file.read_bytes() if input_file.is_file() else None,
        **{key: getattr(stored, key) for key in _SHARED},
    )


class FindingsFolder:
    """Where `fuzz` keeps its findings, and the corpus that lets its next run go on."""

    def __init__(self, path: Path, variant: str) -> None:
        self.path = path
        self.corpus = path / "corpus" / variant  # Under another, the same bytes are other moves.
        try:
            self.corpus.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(
                f"cannot keep findings in {path}: {error.strerror}; give --out another folder"
            ) from None

    def save(self, finding: Finding) -> Path:
        """Saves as KIND-1.json, KIND-2.json and so on, over nothing but a copy of itself."""
        paths = (self.path / f"{finding.kind}-{number}.json" for number in itertools.count(1))
        path = next(path for path in paths if not path.exists() or _holds(path, finding))
        save_finding(finding, path)
        return path

    def save_unconfirmed(self, data: bytes) -> Path:
        path = self.path / f"unconfirmed-{_input_name(data)[:8]}.input"
        replace_file(path, data)
        return path


def add_input(corpus: Path, data: bytes) -> None:
    if data:
        replace_file(corpus / _input_name(data), data, durable=False)


def drop_input(corpus: Path, data: bytes) -> None:
    (corpus / _input_name(data)).unlink(missing_ok=True)


def _input_name(data: bytes) -> str:
    """Returns the name that libFuzzer gives an input."""
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()


def _holds(path: Path, finding: Finding) -> bool:
    try:
        stored = read_stored_finding(path)
    except InputError:
        return False
    shared = ("game", "framework", "depth", "sanitizer", "location", "check", "moves")
    is_alike = all(getattr(stored, key) == getattr(finding, key) for key in shared)
    return is_alike and (stored.source, stored.against) == _links(finding, path.parent.resolve())


def _linkable_games() -> dict[str, Game]:
    """Returns every shipped game, by the name that a finding knows it by."""
    published = {f"{Profile.AS_PUBLISHED}/{name}": it for name, it in published_games().items()}
    return shipped_games() | published


@cache  # Listing the games for each finding would be a tenth of the harness's work.
def _shipped_name(source: Source) -> str | None:
    games = _linkable_games().items()
    return next((name for name, game in games if game.source(source.framework) == source), None)


def _relative(path: Path, folder: Path) -> str:
    # A link to the game keeps its own name and folder, which its imports depend on.
    return os.path.relpath(path.parent.resolve() / path.name, folder)


def _absolute(relative: str, finding: Path) -> Path:
    return Path(os.path.normpath(finding.resolve().parent / relative))


def _links(finding: Finding, folder: Path) -> tuple[SourceLink, AgainstLink | None]:
    link, against = _link(finding.source, folder), finding.against
    if against is None:
        return link, None
    mapping = _relative(against.mapping, folder) if against.mapping else None
    other = _link(against.source, folder)
    return link, AgainstLink(framework=against.source.framework, source=other, mapping=mapping)


def _link(source: Source, folder: Path) -> SourceLink:
    relative = partial(_relative, folder=folder)
    if name := _shipped_name(source):
        return SourceLink(shipped=name)
    settings = source_settings(source)
    settings["include"] = tuple(map(relative, settings.get("include", ())))
    if bug := bug_file(source):
        settings["bug"] = bug.stem if shipped_bugs().get(bug.stem) == bug else relative(bug)
    return SourceLink(path=relative(source.path) if source.path else None, **settings)


def _copy_in_results(stored: StoredFinding, path: Path) -> Source | None:
    """Returns the game as its experiment built it, if the finding lies in a results folder."""
    folder = path.resolve().parent.parent.parent.parent  # findings/GAME/LABEL/NAME.json
    game = (
        load_manifest(folder).config.games.get(stored.game)
        if (folder / MANIFEST).is_file()
        else None
    )
    source = game.sources.get(stored.framework) if game else None
    if source is None or not source.files:
        return None
    copies = folder / source_folder(stored.game, stored.framework)
    main, bug = (copies / name if name else None for name in (source.main, source.bug_file))
    return make_source(stored.framework, main, entry=source.entry, spec=source.spec, bug=bug)


def _follow_against(link: AgainstLink, path: Path) -> Against:
    mapping = _absolute(link.mapping, path) if link.mapping else None
    return Against(_follow(link.framework, link.source, path), mapping)


def _follow(framework: Framework, link: SourceLink, path: Path) -> Source:
    absolute = partial(_absolute, finding=path)
    if link.shipped is not None:
        games = _linkable_games()
        if link.shipped in games and (source := games[link.shipped].source(framework)):
            return source
        hint = did_you_mean(link.shipped, games)
        raise InputError(f"{path}: no `{framework}` game {link.shipped} is shipped; {hint}")
    if not (link.path or (link.spec and "spec" in source_keys(framework))):
        raise InputError(f"{path} names no game: give `source` a `path` or a `shipped` name")
    main, include = absolute(link.path) if link.path else None, tuple(map(absolute, link.include))
    bug = shipped_bugs().get(link.bug) or absolute(link.bug) if link.bug else None
    return make_source(framework, main, include=include, entry=link.entry, spec=link.spec, bug=bug)
