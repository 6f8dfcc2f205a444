"""Makes a failing list of moves shorter, and then its numbers smaller.

This is delta debugging with one twist: a move that has become illegal is dropped by the player
rather than failing the attempt, so one cut can take whatever depended on it along.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress

Moves = tuple[str, ...]
Attempt = Callable[[Moves], Moves | None]
"""Gives the moves that were played if they still show the bug, and otherwise None."""

_WIDEST_WINDOW = 9
_COMMONEST = 8
_SMALL_NUMBERS = 4
_STRING_OR_INTEGER = re.compile(r'"(?:[^"\\]|\\.)*"|(?<![\w.+-])(-?\d+)(?![\w.])')


def shrink(moves: Moves, attempt: Attempt, give_up: Callable[[], bool], *, numbers: bool) -> Moves:
    """Returns the simplest moves that still show the bug, as found before `give_up` turns true.

    `numbers` says whether the integers in a move's text are arguments, and so can be changed.
    """
    shrinker = _Shrinker(moves, attempt, give_up, numbers)
    with suppress(_GaveUp):
        shrinker.run()
    return shrinker.best


class _GaveUp(Exception):
    pass


class _Shrinker:
    def __init__(
        self, moves: Moves, attempt: Attempt, give_up: Callable[[], bool], numbers: bool
    ) -> None:
        self.best = moves
        self._attempt, self._give_up, self._numbers = attempt, give_up, numbers
        self._tried: set[int] = set()

    def run(self) -> None:
        """Cheap passes come first, and run again whenever a later one gains something."""
        passes = (
            self._drop_kinds,
            self._drop_chunks,
            self._fold,
            self._lower_numbers,
            self._drop_windows,
        )
        before = None
        while before != self.best:
            before = self.best
            for each in passes:
                each()

    def _keeps(self, candidate: Moves) -> bool:
        if self._give_up():
            raise _GaveUp
        if (key := hash(candidate)) in self._tried:
            return False
        self._tried.add(key)
        played = self._attempt(candidate)
        if played is None or not _is_simpler(played, self.best):
            return False
        self.best = played
        return True

    def _drop_kinds(self) -> None:
        """Drops every move of one action at once, since most of a long game does not matter."""
        for name, _ in Counter(map(_name, self.best)).most_common(_COMMONEST):
            self._keeps(tuple(move for move in self.best if _name(move) != name))

    def _drop_chunks(self) -> None:
        size = len(self.best)
        while size := size // 2:
            self._drop(size, step=size)

    def _drop_windows(self) -> None:
        """Where turns alternate, only a whole round can go, and it may start anywhere."""
        for size in range(2, _WIDEST_WINDOW + 1):
            self._drop(size, step=1)

    def _drop(self, size: int, step: int) -> None:
        start = 0
        while start + size <= len(self.best):
            if not self._keeps(self.best[:start] + self.best[start + size :]):
                start += step

    def _fold(self) -> None:
        """Where only a total matters, one move can do the work of two."""
        position = 0
        while self._numbers and position + 1 < len(self.best):
            before, (first, second, *after) = self.best[:position], self.best[position:]
            spans = [*_integers(first), *_integers(second)]
            if _name(first) == _name(second) and len(_sizes(first)) == len(_sizes(second)) == 1:
                (start, end), (begin, stop) = spans
                total = int(first[start:end]) + int(second[begin:stop])
                if self._keeps((*before, f"{first[:start]}{total}{first[end:]}", *after)):
                    continue
            position += 1

    def _lower_numbers(self) -> None:
        position = 0
        while self._numbers and position < len(self.best):
            for nth in range(len(list(_integers(self.best[position])))):
                self._lower(position, nth)
            position += 1

    def _lower(self, position: int, nth: int) -> None:
        """Tries the smallest values in turn, then bisects."""
        moves = self.best
        spans = list(_integers(moves[position])) if position < len(moves) else []
        if nth >= len(spans):
            return
        move, (start, end) = moves[position], spans[nth]
        sign = "-" if move[start] == "-" else ""

        def keeps(size: int) -> bool:
            changed = f"{move[:start]}{sign if size else ''}{size}{move[end:]}"
            return self._keeps((*moves[:position], changed, *moves[position + 1 :]))

        low, high = _SMALL_NUMBERS, abs(int(move[start:end]))
        if any(map(keeps, range(min(low, high)))):
            return
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if keeps(middle) else (middle + 1, high)


def _name(move: str) -> str:
    return move.partition(" ")[0]


def _integers(move: str) -> Iterator[tuple[int, int]]:
    return (found.span() for found in _STRING_OR_INTEGER.finditer(move) if found[1])


def _is_simpler(one: Moves, other: Moves) -> bool:
    """Tells whether there are fewer moves, or else smaller numbers in the first that differs."""
    if len(one) != len(other):
        return len(one) < len(other)
    differing = ((a, b) for a, b in zip(one, other, strict=True) if a != b)
    first, second = next(differing, ("", ""))
    return _sizes(first) < _sizes(second)


def _sizes(move: str) -> list[int]:
    return [abs(int(move[start:end])) for start, end in _integers(move)]
