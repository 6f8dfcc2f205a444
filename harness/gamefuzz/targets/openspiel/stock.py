"""The sources in the open_spiel wheel: which file registers a game, and what else it needs.

Paths are relative to the folder that holds `open_spiel/`, as they are written in an `#include`.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from gamefuzz.errors import MachineError
from gamefuzz.targets.openspiel.outline import UNIT_SUFFIXES, Outline, outline

GAME_FOLDERS = ("open_spiel/games/", "open_spiel/game_transforms/")
_BUILT_APART = ("open_spiel/abseil-cpp/", "open_spiel/json/")
_SPEC_NAME = re.compile(r"(?:^|=)([^(),=]+)(?=\(|$)")


@dataclass(frozen=True)
class Needs:
    units: tuple[str, ...]
    """The files to compile."""
    include_folders: tuple[str, ...]
    """Where bundled third-party code expects its headers to be searched."""


@cache
def site() -> Path:
    try:
        return Path(str(metadata.distribution("open_spiel").locate_file("")))
    except metadata.PackageNotFoundError:
        raise MachineError("the Python package open_spiel is missing; reinstall gamefuzz") from None


def exists(path: str) -> bool:
    return path.startswith("open_spiel/") and (site() / path).is_file()


@cache
def read(path: str) -> Outline:
    return outline((site() / path).read_bytes())


@cache
def games() -> Mapping[str, str]:
    """The file that registers each of OpenSpiel's C++ games, by the game's name."""
    paths = (
        _relative(file)
        for folder in GAME_FOLDERS
        for file in (site() / folder).rglob("*.cc")
        if not file.stem.endswith("_test") and b"REGISTER_SPIEL_GAME" in file.read_bytes()
    )
    return dict(sorted((name, path) for path in paths for name in read(path).games))


def names_in(spec: str) -> list[str]:
    """The games that a spec loads: its own, then those nested in its parameters."""
    return [
        match[1]
        for match in _SPEC_NAME.finditer(spec)
        if match.start() == 0 or spec[match.end() :].startswith("(")
    ]


def needs(roots: Iterable[str], replaced: Iterable[str] = ()) -> Needs:
    """Everything that these headers and units need, short of the `replaced` units."""
    pending, seen, folders = list(roots), set(replaced), set()
    units = []
    while pending:
        path = pending.pop()
        if path in seen or path.startswith(_BUILT_APART):
            continue
        seen.add(path)
        if path.endswith(UNIT_SUFFIXES):
            units.append(path)
        for header, folder in _headers(path):
            pending.append(header)
            folders.update([folder] if folder else [])
        pending.extend(_implementations(path))
        if path.startswith(GAME_FOLDERS):
            loaded = (name for spec in read(path).loads for name in names_in(spec))
            pending.extend(games()[name] for name in loaded if name in games())
    return Needs(tuple(sorted(units)), tuple(sorted(folders)))


@cache
def reaches(path: str, header: str) -> bool:
    """Whether the file includes the header, however indirectly."""
    pending, seen = [path], set()
    while pending and header not in seen:
        current = pending.pop()
        if current not in seen and not current.startswith(_BUILT_APART):
            seen.add(current)
            pending.extend(found for found, _ in _headers(current))
    return header in seen


def _relative(file: Path) -> str:
    return file.relative_to(site()).as_posix()


@cache
def _headers(path: str) -> tuple[tuple[str, str], ...]:
    """Each header that the file includes, and the extra folder to search for it, if any."""
    found = []
    folder = posixpath.dirname(path)
    for name in read(path).includes:
        beside = posixpath.normpath(f"{folder}/{name}")
        if exists(beside) or exists(name):
            found.append((beside if exists(beside) else name, ""))
        elif path.startswith(GAME_FOLDERS):
            bundled = map(_relative, sorted((site() / folder).rglob(name)))
            found.extend((header, header.removesuffix(f"/{name}")) for header in bundled)
    return tuple(found)


def _implementations(path: str) -> Iterator[str]:
    """The units that define what a file declares."""
    file = site() / path
    if file.suffix == ".h" and file.with_suffix(".cc").is_file():
        yield _relative(file.with_suffix(".cc"))
    if file.parent.name == "include":
        yield from map(_relative, file.parent.with_name("src").glob("*.cpp"))
    if path in games().values():
        yield from filter(_is_helper, map(_relative, file.parent.glob("*.cc")))


def _is_helper(unit: str) -> bool:
    """Whether a unit has no header that would lead to it, as with a game's table of data."""
    if unit.endswith("_test.cc") or exists(unit.removesuffix(".cc") + ".h"):
        return False
    return not read(unit).has_main and not read(unit).registers
