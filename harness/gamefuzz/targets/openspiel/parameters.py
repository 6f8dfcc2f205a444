"""Other values to try for a game's parameters, taken from its own specification and source."""

import random
import re
import subprocess
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product, takewhile, zip_longest
from pathlib import Path

from gamefuzz.model.games import OpenSpielSource
from gamefuzz.targets.openspiel import specs, stock
from gamefuzz.targets.openspiel.own import read_own_game

Change = Mapping[str, str]
"""New values by key, as they are written in a spec."""

_LISTING_SECONDS = 60
_MOST_PAIRS = 40
_SMALL = (16, 4, 3, 2)
_BOUNDARY = (1, 0)
_PAIRED_SIZE = 3
_DECIMALS = 6
_FEW = 4
"""A number up to this one counts things such as players, so more of them are worth a try."""
_WORD = re.compile(r'"([A-Za-z][\w-]*)"')
_COMPARED_WORD = re.compile(rf"[=!]=\s*{_WORD.pattern}")
_NEARBY_LINES = 15


@dataclass(frozen=True)
class _Values:
    """The values to try for one parameter, each list with its mildest first."""

    ordinary: Sequence[object] = ()
    boundary: Sequence[object] = ()
    paired: Sequence[object] = ()
    """Those that are also tried together with one of another parameter."""


def environment(source: OpenSpielSource) -> dict[str, str]:
    """Makes a target that was built for other parameters play with those of this source.

    The target also refuses them if the game's first state does.
    """
    return {"GAMEFUZZ_VARIATION": specs.tidy(source.spec or "")}


def variations(binary: Path, source: OpenSpielSource) -> list[OpenSpielSource]:
    """The game with one parameter changed, then with two, then with one at its boundary.

    `binary` is a target for the source. The list is empty if that cannot load its game.
    """
    listed = _listed(binary)
    lines = _source_lines(source)
    values = {key: _values(key, kind, now, lines, listed) for key, (kind, now) in listed.items()}
    pairs = [
        {one: str(first), other: str(second)}
        for one, other in combinations(values, 2)
        for first, second in product(values[one].paired, values[other].paired)
    ]
    random.Random(0).shuffle(pairs)
    changes = (
        *_in_turn({key: each.ordinary for key, each in values.items()}),
        *pairs[:_MOST_PAIRS],
        *_in_turn({key: each.boundary for key, each in values.items()}),
    )
    return [_changed(source, change) for change in changes]


def simpler(varied: OpenSpielSource, base: OpenSpielSource) -> list[OpenSpielSource]:
    """The base, and then the variation with each of its changes undone in turn."""
    before, after = (specs.split(source.spec or "")[1] for source in (base, varied))
    change = {key: value for key, value in after.items() if before.get(key) != value}
    fewer = ({key: change[key] for key in change if key != undone} for undone in change)
    return list(dict.fromkeys([base, *(_changed(base, each) for each in fewer if each)]))


def _changed(source: OpenSpielSource, change: Change) -> OpenSpielSource:
    name, parameters = specs.split(source.spec or "")
    return replace(source, spec=specs.join(name, {**parameters, **change}))


def _in_turn(values: Mapping[str, Iterable[object]]) -> Iterator[Change]:
    """Every parameter gets its first value before any gets its second."""
    for row in zip_longest(*values.values()):
        for key, value in zip(values, row, strict=True):
            if value is not None:
                yield {key: str(value)}


def _listed(binary: Path) -> dict[str, tuple[str, str]]:
    """The type and the present value of each parameter. See ListParameters in cpp/loading.cc."""
    try:
        listing = subprocess.run(
            [binary.absolute()],
            env={"GAMEFUZZ_LIST_PARAMETERS": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_LISTING_SECONDS,
            check=True,
        )
    except subprocess.SubprocessError:  # Fuzzing the game as it is will say what is wrong.
        return {}
    fields = iter(listing.stdout.decode(errors="replace").split("\0")[1:])
    return {key: (kind, value) for key, kind, value in zip(fields, fields, fields, strict=False)}


def _values(key: str, kind: str, now: str, lines: Sequence[str], keys: Collection[str]) -> _Values:
    match kind:
        case "kBool":
            flipped = ["false" if now == "True" else "true"]
            return _Values(flipped, paired=flipped)
        case "kInt" if key.endswith("seed"):
            return _Values([max(int(now), 0) + 1])
        case "kInt":
            return _integers(int(now))
        case "kDouble":
            return _reals(float(now))
        case "kString" if _WORD.fullmatch(f'"{now}"'):
            words = _choices(key, now, lines, keys)
            return _Values(words, paired=words[:1])
    return _Values()


def _integers(now: int) -> _Values:
    more = [now + 1, now + 2] if now <= _FEW else [now + 1]
    # A default below 1 usually means "none" or "work it out", so any small number is new.
    small = [value for value in _SMALL if value < now or (now < 1 and value <= _FEW)]
    ordinary = [value for value in (*more, now - 1, *small) if value > max(_BOUNDARY)]
    return _Values(
        ordinary=list(dict.fromkeys(ordinary)),
        boundary=[value for value in _BOUNDARY if value != now],
        paired=more if 0 < now <= _FEW else [_PAIRED_SIZE],
    )


def _reals(now: float) -> _Values:
    half = round(now / 2, _DECIMALS) or 0.5
    # With an exponent, OpenSpiel would read a string.
    written = repr(half) if "e" not in repr(half) else f"{half:.{_DECIMALS}f}"
    return _Values([written], [float(value) for value in _BOUNDARY if value not in (now, half)])


def _choices(key: str, now: str, lines: Sequence[str], keys: Collection[str]) -> list[str]:
    """The other choices of a string parameter, which no specification lists.

    They are the quoted words that the game compares something with, either soon after it names
    the parameter or near a comparison with its present value, and those on one line with that.
    """
    others = set(keys) - {key}
    words = []
    for number, line in enumerate(lines):
        after = lines[number : number + _NEARBY_LINES]
        before = lines[max(0, number - _NEARBY_LINES) : number]
        nearby = [after] if f'"{key}"' in line else []
        nearby += [after, before[::-1]] if now in _COMPARED_WORD.findall(line) else []
        for run in nearby:
            about_key = takewhile(lambda each: others.isdisjoint(_WORD.findall(each)), run)
            words += _COMPARED_WORD.findall("\n".join(about_key))
        if now in _WORD.findall(line):
            words += _WORD.findall(line)
    return [word for word in dict.fromkeys(words) if word != now and word not in keys]


def _source_lines(source: OpenSpielSource) -> list[str]:
    if source.path:
        contents = list(read_own_game(source.path).files.values())
    else:
        unit = stock.site() / stock.games()[specs.split(source.spec or "")[0]]
        contents = [file.read_bytes() for file in (unit, unit.with_suffix(".h")) if file.is_file()]
    return b"\n".join(contents).decode(errors="replace").splitlines()
