"""A user's own C++ game: its files, found by following `#include` from the main one."""

import os
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from gamefuzz.errors import InputError
from gamefuzz.targets.openspiel import stock
from gamefuzz.targets.openspiel.outline import HEADER_SUFFIXES, UNIT_SUFFIXES, Outline, outline


@dataclass(frozen=True)
class OwnGame:
    files: Mapping[str, bytes]
    """By relative path, the main file first."""
    origins: Mapping[str, Path]
    """Where each of them was read."""
    units: tuple[str, ...]
    """Those to compile: the main file, and the namesake of each header."""
    stock_headers: tuple[str, ...]
    games: tuple[str, ...]
    loads: tuple[str, ...]
    replaces: tuple[str, ...] = ()
    """OpenSpiel's units of which the user has a copy."""
    borrows: tuple[str, ...] = ()
    """The helper units of a copied game that the user did not copy."""


class _Collector:
    """A file's place is where the compiler must find it, which is not always where it is."""

    def __init__(self, main: Path) -> None:
        self.home = main.parent
        self.origins: dict[Path, Path] = {}
        self.contents: dict[Path, bytes] = {}
        self.outlines: list[Outline] = []
        self.units: list[Path] = []
        self.stock_headers: list[str] = []
        self.copied = _copied_header(main)
        self.take(main, main, is_unit=True)

    def take(self, place: Path, origin: Path, *, is_unit: bool) -> None:
        """Adds a file, and all that it includes, nearest first."""
        pending = [place] if self._add(place, origin, is_unit) else []
        while pending:
            place = pending.pop(0)
            self.outlines.append(outline(self.contents[place]))
            for name in self.outlines[-1].includes:
                found = self._locate(name, place)
                if found is None:
                    self.stock_headers.extend([name] if stock.exists(name) else [])
                    continue
                for pair in (found, *_namesakes(*found)):
                    pending.extend([pair[0]] if self._add(*pair, pair is not found) else [])

    def _add(self, place: Path, origin: Path, is_unit: bool) -> bool:
        if place in self.origins or (is_unit and origin in self.origins.values()):
            return False
        self.origins[place], self.contents[place] = origin, _read(origin)
        self.units.extend([place] if is_unit else [])
        return True

    def is_in_copied_folder(self, name: str) -> bool:
        return self.copied is not None and posixpath.dirname(name) == posixpath.dirname(self.copied)

    def _locate(self, name: str, place: Path) -> tuple[Path, Path] | None:
        """The place and the origin of an included file, if it is one of the user's."""
        written, origin, home = PurePosixPath(name), self.origins[place], self.home
        if written.is_absolute() or written.name == "gamefuzz.h":
            return None
        if stock.exists(name) and not name.startswith(stock.GAME_FOLDERS):
            return None
        candidates = [(place.parent / name, origin.parent / name), (home / name, home / name)]
        # A game written for OpenSpiel's own tree calls its header open_spiel/games/NAME/NAME.h.
        is_a_copy = (
            self.is_in_copied_folder(name)
            or written.parent.name == home.name
            or written.stem == origin.stem
        )
        if name.startswith(stock.GAME_FOLDERS) and (is_a_copy or not stock.exists(name)):
            candidates.append((home / name, home / written.name))
        found = (pair for pair in candidates if pair[1].is_file())
        return next(((_normal(place), _normal(origin)) for place, origin in found), None)


def read_own_game(path: Path) -> OwnGame:
    found = _Collector(_normal(path.absolute()))
    # No header leads to a game's helper units, nor to the user's copy of an unedited header's.
    originals = stock.needs([found.copied]).units if found.copied else ()
    replaces, borrows = [], []
    for unit in filter(found.is_in_copied_folder, originals):
        copy = found.home / posixpath.basename(unit)
        if stock.read(unit).registers:
            continue
        if copy.is_file():
            found.take(copy, copy, is_unit=True)
            replaces.append(unit)
        elif found.copied in found.stock_headers:  # It would not fit an edited header.
            borrows.append(unit)
    outlines, origins = found.outlines, found.origins
    if not any(each.registers for each in outlines):
        raise InputError(f"{path} registers no game; add REGISTER_SPIEL_GAME(type, factory) to it")
    root = os.path.commonpath([place.parent for place in origins])
    names = {place: place.relative_to(root).as_posix() for place in origins}
    return OwnGame(
        files={names[place]: content for place, content in found.contents.items()},
        origins={names[place]: origin for place, origin in origins.items()},
        units=tuple(names[place] for place in found.units),
        stock_headers=tuple(found.stock_headers),
        games=tuple(name for each in outlines for name in each.games),
        loads=tuple(spec for each in outlines for spec in each.loads),
        replaces=tuple(replaces),
        borrows=tuple(borrows),
    )


def _copied_header(main: Path) -> str | None:
    """The header of the game of OpenSpiel's that the main file is a copy of, if any.

    A game's unit includes its own header first, so that one tells which game it is, whatever the
    copy and its folder are called.
    """
    included = (it for it in outline(_read(main)).includes if it.startswith(stock.GAME_FOLDERS))
    first = next(included, "")
    return first if stock.exists(first) else None


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _namesakes(place: Path, origin: Path) -> list[tuple[Path, Path]]:
    """The unit that goes with a header, if there is one."""
    if origin.suffix not in HEADER_SUFFIXES:
        return []
    pairs = ((place.with_suffix(end), origin.with_suffix(end)) for end in UNIT_SUFFIXES)
    return [pair for pair in pairs if pair[1].is_file()][:1]
