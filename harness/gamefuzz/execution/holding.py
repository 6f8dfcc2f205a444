"""Serves the FIFOs through which a target asks what to do about a failure."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from gamefuzz.runtime.record import ANSWERS, QUESTIONS, Answer, Record

OnFailure = Callable[[Record], Answer]
"""Is given the record as it would be if the failure had ended the target."""


@dataclass(frozen=True)
class Questions:
    readable: int
    """A descriptor that has a byte to read whenever the target holds a failure."""
    _answers: int
    _on_failure: OnFailure

    def is_waiting(self) -> bool:
        """Takes the next question, if there is one. It must then be answered."""
        try:
            return bool(os.read(self.readable, 1))
        except BlockingIOError:
            return False

    def answer(self, record: Record) -> None:
        os.write(self._answers, bytes([self._on_failure(replace(record, ending=record.held))]))


@contextmanager
def open_questions(folder: Path, on_failure: OnFailure | None) -> Iterator[Questions | None]:
    """Makes the FIFOs in a target's working folder, if there is anyone to answer."""
    with ExitStack() as held:
        ends = []
        for name in (QUESTIONS, ANSWERS) if on_failure else ():
            os.mkfifo(folder / name)
            # For both reading and writing, so that neither side waits for the other to open it.
            ends.append(os.open(folder / name, os.O_RDWR | os.O_NONBLOCK))
            held.callback(os.close, ends[-1])
        yield Questions(ends[0], ends[1], on_failure) if on_failure else None
