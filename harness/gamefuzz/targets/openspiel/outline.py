"""Reads from a C++ file, without compiling it, what it includes and which games it registers."""

import re
from dataclasses import dataclass

HEADER_SUFFIXES = (".h", ".hh", ".hpp")
UNIT_SUFFIXES = (".cc", ".cpp", ".cxx")

# Strings are matched too, so that a `//` inside one does not start a comment.
_COMMENT_OR_STRING = re.compile(
    r"""//[^\n]*|/\*.*?\*/|(R"(\w*|#*)\(.*?\)\2"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])')""",
    re.DOTALL,
)
_INCLUDE = re.compile(
    r'^[ \t]*#[ \t]*include[ \t]*(?:"([^"]+)"|<(open_spiel/[^>]+)>)', re.MULTILINE
)
_GAME_TYPE = re.compile(r'\bGameType\s+(\w+)\s*=?\s*\{\s*(?:\.short_name\s*=\s*)?"([^"]+)"')
_LOADED = re.compile(r'\bLoadGame\w*\(\s*"([^"]+)"')
_REGISTERED = re.compile(
    r"\b(?:REGISTER_SPIEL_GAME|GameRegisterer(?:\s+\w+|::RegisterGame))\s*[({]\s*(?:\w+::)*(\w*)"
)
_MAIN = re.compile(r"\bint\s+main\s*\(")


@dataclass(frozen=True)
class Outline:
    includes: tuple[str, ...]
    registers: bool
    games: tuple[str, ...]
    """The names of the games that it registers, where they are written as literals."""
    loads: tuple[str, ...]
    """The literal specs that it gives to `LoadGame`."""
    has_main: bool


def outline(content: bytes) -> Outline:
    text = content.decode("utf-8-sig", errors="replace")
    code = _COMMENT_OR_STRING.sub(lambda match: match[1] or " ", text)
    registered = _REGISTERED.findall(code)
    return Outline(
        includes=tuple(quoted or angled for quoted, angled in _INCLUDE.findall(code)),
        registers=bool(registered),
        games=tuple(name for constant, name in _GAME_TYPE.findall(code) if constant in registered),
        loads=tuple(_LOADED.findall(code)),
        has_main=bool(_MAIN.search(code)),
    )
