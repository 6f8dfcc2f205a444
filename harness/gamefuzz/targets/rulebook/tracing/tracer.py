"""Sends messages to a traced target, which stays alive between them. Its side is in serve.c."""

from array import array
from collections.abc import Callable
from enum import IntEnum
from typing import Self

from gamefuzz.errors import InputError, MachineError
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.tracing import Bug, Cancelled, Conditions, Server
from gamefuzz.targets.rulebook.tracing.grammar import MoveGrammar
from gamefuzz.targets.rulebook.tracing.syntax import Message, Move, Syntax
from gamefuzz.targets.rulebook.tracing.taint import Leaves, MoveStatus, TracedMessage

STEPS_PER_SECOND = 400_000
"""Turns a hang limit into calls and turns of a loop, so that no clock decides what is a hang."""
_KINDS = (
    None,
    FindingKind.PLANTED_BUG,
    FindingKind.ASSERTION,
    FindingKind.CRASH,
    FindingKind.HANG,
    FindingKind.OUT_OF_MEMORY,
)
"""In the order of `enum Stop`."""
_REFUSED = len(_KINDS)
_USES, _OPERAND_COUNT, _OPERANDS, _FUNCTIONS = 0, 1, 2, 6
"""Where these start within a leaf's words."""
_WORD = 8


class _Request(IntEnum):
    TRACE = 0
    TRACE_IN_DETAIL = 1
    EXTEND = 2
    COMPLETE = 3


def _words(*numbers: int) -> bytes:
    return array("q", numbers).tobytes()


def _framed(request: bytes) -> bytes:
    """A request, like a reply, starts with the number of words that follow."""
    return _words(len(request) // _WORD) + request


def _is_whole(reply: bytearray) -> bool:
    return len(reply) >= _WORD * (1 + int.from_bytes(reply[:_WORD], "little"))


class GameTracer:
    """Owns the process of a traced target. Use it in a `with` block, from one thread."""

    def __init__(
        self,
        syntax: Syntax,
        functions: int,
        conditions: Conditions,
        start: Callable[[], Server],
        cancelled: Callable[[], bool],
    ) -> None:
        self.syntax, self._new_server, self._cancelled = syntax, start, cancelled
        self.grammar = MoveGrammar(syntax, self, conditions.max_moves)
        limits = conditions.limits
        steps = max(1, round(limits.hang_seconds * STEPS_PER_SECOND))
        self._settings = _words(
            conditions.depth, steps, limits.memory_mb << 20, functions, *syntax.action_of
        )
        self._leaf_words = _FUNCTIONS + -(-functions // 64)
        self.server: Server | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def trace(self, message: Message, *, detailed: bool = False) -> TracedMessage:
        """Plays the message, skipping its illegal moves, and follows its data."""
        kind = _Request.TRACE_IN_DETAIL if detailed else _Request.TRACE
        (stop,), text, statuses, words, counts, *details = self._ask(kind, self._encoded(message))
        message, failure = message[: len(statuses)], _KINDS[stop]
        said = text.tobytes().partition(b"\0")[0].decode(errors="replace").strip()
        starts: list[int | None] = []
        parsed = list(map(self.syntax.parse, message))
        start, unavailable = 0, MoveStatus.UNAVAILABLE.value
        for move, status in zip(parsed, statuses, strict=True):
            starts.append(None if status == unavailable else start)
            start += 0 if status == unavailable else len(move.leaves)
        bug = Bug(failure, said) if failure else None
        leaves = self._leaves(words)
        return TracedMessage(
            message, parsed, tuple(statuses), starts, leaves, tuple(counts), bug, details
        )

    def _leaves(self, words: "array[int]") -> Leaves:
        step = self._leaf_words
        functions = [
            int.from_bytes(words[at + _FUNCTIONS : at + step], "little")
            for at in range(0, len(words), step)
        ]
        operands = [words[at::step] for at in range(_OPERANDS, _FUNCTIONS)]
        return Leaves(functions, words[_USES::step], operands, words[_OPERAND_COUNT::step])

    def extension(self, message: Message, moves: int, seed: int) -> Message:
        """Draws up to so many random legal moves to follow the message."""
        return self._drawn(_Request.EXTEND, self._encoded(message), seed, moves)

    def completion(self, before: Message, start: Move, seed: int) -> Move | None:
        """Draws the values that `start` lacks, or returns None if its action is unavailable."""
        given = len(start.values)
        partial = _words(start.action, given, 0, *start.values, *[-1] * given)
        drawn = self._drawn(_Request.COMPLETE, [*self._encoded(before), partial], seed, 0)
        return drawn[0] if drawn else None

    def _encoded(self, message: Message) -> list[bytes]:
        return [self.syntax.parse(move).encoded for move in message]

    def _drawn(self, kind: _Request, moves: list[bytes], seed: int, fresh: int) -> Message:
        _, words = self._ask(kind, moves, seed, fresh)
        drawn, at = [], 0
        while at < len(words):
            end = at + 2 + words[at + 1]
            drawn.append(Move(words[at], tuple(words[at + 2 : end])))
            at = end
        return tuple(drawn)

    def _ask(
        self, kind: _Request, moves: list[bytes], seed: int = 0, fresh: int = 0
    ) -> "list[array[int]]":
        request = b"".join([_words(kind, seed, fresh, len(moves)), *moves])
        # The same request gets the same reply, so a process that was killed costs nothing.
        for _ in range(2):
            server = self.server or self._start()
            if (answer := server.ask(_framed(request), _is_whole)) is not None:
                break
            cause = self._stop()
            if self._cancelled():
                raise Cancelled
        else:
            raise MachineError(f"the traced target died twice in a row: {cause}")
        reply, sections, at = array("q", answer), [], 1
        while at < len(reply):
            sections.append(reply[at + 1 : at + 1 + reply[at]])
            at += 1 + reply[at]
        if sections[0][0] == _REFUSED:
            raise InputError("the arguments given to the entry action break its precondition")
        if _KINDS[sections[0][0]] is FindingKind.CRASH:
            self._stop()  # It may have written anywhere before it crashed.
        return sections

    def _start(self) -> Server:
        self.server = self._new_server()
        self.server.ask(_framed(self._settings), _is_whole)
        return self.server

    def _stop(self) -> str | None:
        """Ends the process if there is one, and says what it died of."""
        server, self.server = self.server, None
        return server.end() if server else None
