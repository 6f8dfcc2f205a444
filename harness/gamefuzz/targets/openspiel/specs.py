"""A spec is the text that OpenSpiel's `LoadGame` reads: `name` or `name(key=value,...)`.

A spec with no name, such as `(rows=3)`, means the game in the user's own file.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from gamefuzz.errors import InputError
from gamefuzz.model.games import OpenSpielSource
from gamefuzz.targets.openspiel.outline import UNIT_SUFFIXES

_SUFFIX = "|".join(map(re.escape, UNIT_SUFFIXES))
_FILE_AND_PARAMETERS = re.compile(rf"(.+?(?:{_SUFFIX}))\s*(\(.*)", re.IGNORECASE | re.DOTALL)


def file_source(text: str) -> OpenSpielSource | None:
    """The source that `game.cc(key=value)` names, or None if the text has another form."""
    found = _FILE_AND_PARAMETERS.fullmatch(text.strip())
    if not found or text.lower().endswith(UNIT_SUFFIXES):
        return None
    return OpenSpielSource(Path(found[1]), tidy(found[2]) or None)


def split(spec: str) -> tuple[str, dict[str, str]]:
    """The name and the parameters, without the spaces that people type around them."""
    name, bracket, rest = spec.strip().partition("(")
    parameters: dict[str, str] = {}
    depth, start = len(bracket), 0
    for position, char in enumerate(rest):
        if not depth:
            raise InputError(f"{spec} goes on after its closing bracket")
        depth += (char == "(") - (char == ")")
        if not depth or (char == "," and depth == 1):
            _add(parameters, rest[start:position], spec)
            start = position + 1
    if depth:
        raise InputError(f"{spec} has no closing bracket")
    return name.strip(), parameters


def _add(parameters: dict[str, str], item: str, spec: str) -> None:
    if not item.strip():
        return
    key, equals, value = item.partition("=")
    key = key.strip()
    if not (key and equals):
        raise InputError(f"write each parameter of {spec} as key=value, which {item!r} is not")
    if key in parameters:
        raise InputError(f"{spec} sets {key} twice")
    if value.rstrip().endswith(")"):
        name, inner = split(value)
        value = join(name, inner) if inner else f"{name}()"
    # Spaces may be part of a value of several lines, such as a map.
    parameters[key] = value if "\n" in value else value.strip()


def join(name: str, parameters: Mapping[str, str]) -> str:
    listed = ",".join(f"{key}={value}" for key, value in parameters.items())
    return f"{name}({listed})" if listed else name


def tidy(spec: str) -> str:
    """The spec as OpenSpiel wants it, which takes every space for part of a name or a value."""
    return join(*split(spec))
