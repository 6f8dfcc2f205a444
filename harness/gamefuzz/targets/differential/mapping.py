"""Reads a mapping file, which says how the opposite game spells each action of an RL game.

    mark(x, y) -> [{3 * y + x}]
    hit(index) -> hit; rank {rank_at(game, index)}

Braces hold RL expressions. A function in the file is RL source that those may call.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from gamefuzz.documents import MAX_FILE_MB, read_text
from gamefuzz.errors import InputError, did_you_mean
from gamefuzz.targets.rulebook.model import Statement

GAME = "game"
"""What an expression calls the game."""

_FORM = "ACTION(ARGUMENTS) -> MOVE, such as `mark(x, y) -> mark {x} {y}`"
_RULE = re.compile(r"(\w+)\s*(?:\(([^()]*)\))?\s*->(.*)")
_FUNCTION = re.compile(r"fun\s+(\w+)\s*\(")
_PIECE = re.compile(r"\\(?P<plain>.)|\{(?P<code>[^{}]*)\}|(?P<comment>\s#.*)|.")
_CHANCE = re.compile(r"^chance:\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Hole:
    code: str


Step = tuple[str | Hole, ...]
"""The text of one of the opposite game's moves."""


@dataclass(frozen=True)
class Rule:
    line: int
    arguments: tuple[str, ...]
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Mapping:
    path: Path
    rules: dict[str, Rule]
    """By the name of the action."""
    code: dict[int, str]
    """The lines of its functions, by number."""
    functions: frozenset[str]


def read_mapping(path: Path, statements: Sequence[Statement]) -> Mapping:
    """Raises an InputError that names the line, unless each rule fits an action of the game."""
    rules: dict[str, Rule] = {}
    code: dict[int, str] = {}
    functions: set[str] = set()
    margin = None  # That of the function being read.
    lines = re.split(r"\r\n?|\n", read_text(path, "a mapping", MAX_FILE_MB))
    for number, typed in enumerate(lines, 1):
        line = re.sub(r"\s", " ", typed.expandtabs(4)).rstrip()
        text = line.lstrip()
        indent = len(line) - len(text)
        if not text or text.startswith("#"):
            continue
        if function := _FUNCTION.match(text):
            margin, code[number] = indent, text
            functions.add(function[1])
        elif margin is not None and indent > margin and not _RULE.fullmatch(text):
            code[number] = line[margin:]
        else:
            margin = None
            try:
                action, rule = _rule(number, text, statements)
                if action in rules:
                    raise InputError(f"line {rules[action].line} already maps {action}")
            except InputError as error:
                raise InputError(f"{path}:{number}: {error}") from None
            rules[action] = rule
    if not (rules or code):
        raise InputError(f"{path} maps no move; write lines of the form {_FORM}")
    return Mapping(path, rules, code, frozenset(functions))


def _rule(line: int, text: str, statements: Sequence[Statement]) -> tuple[str, Rule]:
    found = _RULE.fullmatch(text)
    if not (found and text.isprintable()):
        raise InputError(f"expected {_FORM}, but found {text[:80]!r}")
    action = found[1]
    own = {each.name: [argument.name for argument, _ in each.arguments] for each in statements}
    if action not in own:
        raise InputError(f"the RL game has no action {action}; {did_you_mean(action, own)}")
    arguments = tuple(map(str.strip, found[2].split(","))) if (found[2] or "").strip() else ()
    is_named = all(re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) for name in arguments)
    if len(arguments) != len(own[action]) or not is_named:
        raise InputError(f"give each argument a name, as in {action}({', '.join(own[action])})")
    if len({GAME, *arguments}) <= len(arguments):
        raise InputError(f"each argument needs a name of its own, other than `{GAME}`")
    return action, Rule(line, arguments, tuple(_steps(found[3])))


def _steps(text: str) -> Iterator[Step]:
    pieces: list[str | Hole] = [""]
    for piece in _PIECE.finditer(text):
        if piece["code"] is not None:
            if not piece["code"].strip():
                raise InputError("there is nothing between { and }")
            pieces += [Hole(piece["code"].strip()), ""]
        elif piece[0] in ("{", "}", "\\"):
            raise InputError(f"a {piece[0]} stands alone; write \\{piece[0]} for the sign itself")
        elif piece[0] == ";":
            yield _step(pieces)
            pieces = [""]
        elif not piece["comment"]:
            pieces[-1] = f"{pieces[-1]}{piece['plain'] or piece[0]}"
    yield _step(pieces)


def _step(pieces: list[str | Hole]) -> Step:
    """Spaces count as one, and the `chance:` that a trace shows is no part of a move's name."""
    tidy = [re.sub(" +", " ", each) if isinstance(each, str) else each for each in pieces]
    tidy[0] = _CHANCE.sub("", str(tidy[0]).lstrip())
    tidy[-1] = str(tidy[-1]).rstrip()
    if tidy == [""]:
        raise InputError("a move is missing after -> or beside a semicolon")
    return tuple(tidy)
