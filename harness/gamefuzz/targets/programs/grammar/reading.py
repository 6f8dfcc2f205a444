"""Reads an ABNF file (RFC 5234 and RFC 7405) with the `abnf` package, and parses messages by it."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import product
from pathlib import Path
from typing import Any, SupportsIndex

from abnf import parser as abnf

from gamefuzz.documents import read_text
from gamefuzz.errors import InputError, did_you_mean, quoted
from gamefuzz.files import decode_text
from gamefuzz.targets.programs.grammar.rules import (
    Alternation,
    Concatenation,
    Expression,
    Range,
    Repetition,
    Rules,
    walk,
)
from gamefuzz.targets.programs.grammar.trees import Tree, as_parts, joined, with_lengths

_TOKEN = re.compile(r'("[^"\n]*"|<[^>\n]*>)|;.*|([^\S\n]+)')
"""A string or a prose value, a comment, or white space."""
_DEFINITION = re.compile(r"(?m)^ ?([^\s=\"<]+)\s*=(/?)")
_LENGTH = re.compile(r"@length-of\s+(\S+)", re.IGNORECASE)
_OWN = "--own"
"""Ends the inner name of a core rule that a file defines anew, which the package would refuse."""
_CORE = ("ALPHA", "CRLF", "DIGIT", "DQUOTE", "HEXDIG", "OCTET", "VCHAR")
"""The core rules that a misspelt name may be meant for."""
_COMPOUND_CORE = {
    "CRLF": "CR LF",
    "HEXDIG": 'DIGIT / "A" / "B" / "C" / "D" / "E" / "F"',
    "WSP": "SP / HTAB",
    "LWSP": "*(WSP / CRLF WSP)",
}
"""The core rules that are made of others, and so change with a file's own version of those."""
_MOST_MB = 1
_MOST_STEPS = 100_000


class _Watched(str):
    """Notes how far a parser has read, which its errors do not tell."""

    furthest = 0

    def __getitem__(self, at: SupportsIndex | slice) -> str:
        self.furthest = max(self.furthest, at.start or 0 if isinstance(at, slice) else int(at))
        return super().__getitem__(at)

    def stop(self) -> tuple[int, str]:
        """Returns the lines that were read, and the rest of the line at which reading stopped."""
        text = str(self)
        rest = text[self.furthest :].partition("\n")[0].rstrip()
        return text.count("\n", 0, self.furthest), quoted(rest) if rest else "the end of the line"


def _as_typed(content: bytes) -> Iterator[bytes]:
    """Yields the messages that a text file may stand for, the nearest first."""
    for encoded in (content.removeprefix(BOM_UTF8), decode_text(content).encode()):
        text = re.sub(b"\r\n?", b"\n", encoded)
        for lines in (text, re.sub(rb"(?m)[ \t]+$", b"", text)):
            for end, count in product((b"\r\n", b"\n"), (1, 2, 0)):
                yield lines.rstrip(b"\n").replace(b"\n", end) + end * count


class AbnfFile:
    """A grammar from its start rule on. Any fault raises InputError, with the file and line."""

    def __init__(self, path: Path, text: str, start: str) -> None:
        class Rule(abnf.Rule):
            @classmethod
            def get(cls, name: str, default: Any = None) -> abnf.Rule | None:
                return super().get(name + _OWN) or super().get(name, default)

        self._path, self._rule = path, Rule
        self._lines = re.split("\r\n|\r|\n", text.replace("\N{NO-BREAK SPACE}", " "))
        self._defined: dict[str, tuple[str, list[int]]] = {}
        """By a rule's name in lower case: its name as defined, and the numbers of its lines."""
        self._define_all()
        if start.casefold() not in self._defined:
            hint = did_you_mean(start, [name for name, _ in self._defined.values()])
            raise InputError(f"{path} has no rule {quoted(start)} to start from; {hint}")
        self.rules = self._reachable(self._name(Rule(start)))
        self._check()

    def parse(self, message: bytes) -> Tree:
        """Raises InputError if the start rule does not match the whole message."""
        source = _Watched(message.decode("latin-1"))
        try:
            root = self._rule(self.rules.start).parse_all(source)
        except abnf.ParseError as error:
            lines, rest = source.stop()
            cause = f"does not follow {self.rules.start} of {self._path.name}, from {rest} on"
            if isinstance(error.__cause__, RecursionError):
                cause = (
                    f"nests the rules of {self._path.name} too deeply to be parsed; shorten it, or "
                    "write a rule that repeats itself with `*`"
                )
            raise InputError(f"{lines + 1}: {cause}") from None
        return Tree(self.rules.start, joined(self._parts(root)))

    def read_seed(self, path: Path) -> Tree:
        """Parses the file as it is, or else as text whose line ends an editor has changed."""
        try:
            content = path.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read the seed {path}: {error.strerror}") from None
        faults = []
        for message in dict.fromkeys([content, *_as_typed(content)]):
            try:
                return with_lengths(self.rules, self.parse(message))
            except InputError as error:
                faults.append(str(error))
        raise InputError(f"{path}:{max(faults, key=lambda it: int(it.partition(':')[0]))}")

    def _parts(self, node: abnf.Node) -> Iterator[Tree | bytes]:
        for child in node.children:
            if isinstance(child, abnf.LiteralNode):
                yield child.value.encode("latin-1")
            else:
                yield from as_parts(self.rules, self._name(child), self._parts(child))

    def _name(self, rule: abnf.Rule | abnf.Node) -> str:
        name = rule.name.removesuffix(_OWN)
        return self._defined.get(name.casefold(), (name,))[0]

    def _error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self._path}:{line}: {cause}")

    def _line(self, rule: str, word: str = "") -> int:
        """Returns the rule's first line that holds the word."""
        numbers = self._defined[rule.casefold()][1]
        pattern = re.compile(rf"^[^;]*(?<![\w-]){re.escape(word)}", re.IGNORECASE)
        return next((it for it in numbers if pattern.search(self._lines[it - 1])), numbers[0])

    def _define_all(self) -> None:
        """Gives the package one rule at a time, without comments and indentation."""
        text = _TOKEN.sub(lambda it: it[1] or (" " if it[2] else ""), "\n".join(self._lines))
        heads = list(_DEFINITION.finditer(text))
        if stray := re.search(r"\S.*", text[: heads[0].start() if heads else None]):
            cause = f"expected `name = ...` or a comment after `;`, not {quoted(stray[0])}"
            raise self._error(text.count("\n", 0, stray.start()) + 1, cause)
        if not heads:
            raise InputError(f"{self._path} has no rule; write one as `name = ...`")
        if core := [head for head in heads if abnf.Rule.get(head[1])]:
            self._copy_core({head[1].upper(): bool(head[2]) for head in core[::-1]})
        ends = [*(head.start() for head in heads[1:]), len(text)]
        for head, end in zip(heads, ends, strict=True):
            first = text.count("\n", 0, head.start()) + 1
            self._define(head[1], bool(head[2]), text[head.end(1) : end].rstrip(), first)

    def _copy_core(self, adds: dict[str, bool]) -> None:
        """`adds` says, for each core rule that the file defines, whether it starts with `=/`."""
        copies = {name: self._rule(name + _OWN) for name in (*adds, *_COMPOUND_CORE)}
        for name in (name for name in copies if adds.get(name, True)):
            if name in _COMPOUND_CORE:
                self._rule.create(f"{name}{_OWN} = {_COMPOUND_CORE[name]}")
            else:
                copies[name].definition = abnf.Rule(name).definition

    def _define(self, name: str, adds: bool, rest: str, first: int) -> None:
        numbers = self._defined.setdefault(name.casefold(), (name, []))[1]
        if numbers and not adds:
            cause = f"{name} is defined on line {numbers[0]} too; `=/` adds an alternative"
            raise self._error(first, cause)
        numbers += range(first, first + rest.count("\n") + 1)
        inner = name + _OWN if abnf.Rule.get(name) else name
        source = _Watched(inner + rest.replace("\n", "\r\n ") + "\r\n")
        try:
            tree = abnf.ABNFGrammarRule("rule").parse_all(source)
            abnf.ABNFGrammarNodeVisitor(self._rule).visit(tree)
        except abnf.ParseError:
            lines, word = source.stop()
            raise self._error(min(first + lines, numbers[-1]), f"not ABNF from {word} on") from None
        except abnf.GrammarError as error:
            raise self._error(first, str(error)) from None

    def _reachable(self, start: str) -> Rules:
        bodies: dict[str, Expression] = {}
        pending = [start]
        while pending:
            if (name := pending.pop()) not in bodies:
                bodies[name] = self._expression(self._rule(name).definition, name)
                pending += [each for each in walk(bodies[name]) if isinstance(each, str)]
        core = tuple(name for name in bodies if abnf.Rule.get(name))
        return Rules(start, bodies, self._lengths(bodies), core)

    def _expression(self, parser: object, rule: str) -> Expression:
        match parser:
            case abnf.Rule():
                if not hasattr(parser, "definition"):
                    own = [name for name, _ in self._defined.values()]
                    hint = did_you_mean(parser.name, [*own, *_CORE])
                    cause = f"{rule} uses {parser.name}, which is not defined; {hint}"
                    raise self._error(self._line(rule, parser.name), cause)
                return self._name(parser)
            case abnf.Alternation() | abnf.Concatenation():
                kind = Alternation if isinstance(parser, abnf.Alternation) else Concatenation
                return kind(tuple(self._expression(each, rule) for each in parser.parsers))
            case abnf.Option():
                return self._expression(parser.parser, rule)
            case abnf.Repetition() if parser.repeat.max == 0:  # RFCs write nothing as 0<pchar>.
                return b""
            case abnf.Repetition():
                element = self._expression(parser.element, rule)
                return Repetition(element, parser.repeat.min, parser.repeat.max)
            case abnf.Literal():
                return self._literal(parser.value, rule)
        cause = f"{rule} has a prose value, from which nothing can be derived; write it as ABNF"
        raise self._error(self._line(rule, "<"), cause)

    def _literal(self, value: str | tuple[str, str], rule: str) -> Expression:
        try:
            data = "".join(value).encode("latin-1")
        except UnicodeEncodeError:
            cause = f"{rule} has a value above %xFF; a message is bytes, so spell out its encoding"
            raise self._error(self._line(rule, "%"), cause) from None
        if isinstance(value, str):
            return data
        if data[0] > data[1]:
            raise self._error(self._line(rule, "%"), f"{rule} has an empty range; swap its ends")
        return Range(*data)

    def _lengths(self, bodies: dict[str, Expression]) -> dict[str, str]:
        lengths, names = {}, {name.casefold(): name for name in bodies}
        for name, numbers in (it for it in self._defined.values() if it[0] in bodies):
            for line in numbers:
                if not (found := _LENGTH.search(self._lines[line - 1])):
                    continue
                if found[1].casefold() not in names:
                    hint = did_you_mean(found[1], bodies)
                    raise self._error(line, f"no message has a {quoted(found[1])}; {hint}")
                lengths[name] = names[found[1].casefold()]
        return lengths

    def _check(self) -> None:
        rules = self.rules
        leftmost = {name: list(rules.leftmost(body)) for name, body in rules.bodies.items()}
        try:
            TopologicalSorter(leftmost).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            line = min(self._line(name) for name in cycle if name.casefold() in self._defined)
            cause = f"left recursion ({' -> '.join(cycle)}); write it with `*`, as a repetition"
            raise self._error(line, cause) from None
        endless = [name for name in rules.bodies if rules.steps(name) > _MOST_STEPS]
        # Every rule that needs the faulty one is endless too, and comes before it.
        for name in (name for name in endless[::-1] if name.casefold() in self._defined):
            cause = f"no derivation of {name} ends within {_MOST_STEPS:,} steps"
            raise self._error(self._line(name), f"{cause}; give it a shorter alternative")
        for name in rules.lengths:
            try:
                self._rule(name).parse_all("10")
            except abnf.ParseError:
                cause = f"{name} cannot hold a length, which is a decimal number such as 10"
                raise self._error(self._line(name), cause) from None


_loaded = lru_cache(maxsize=8)(AbnfFile)


def read_grammar(path: Path, start: str) -> AbnfFile:
    """Loading takes a second, so programs that share a file share its grammar."""
    return _loaded(path, read_text(path, "a grammar", _MOST_MB), start)
