"""Opens a target's tracer, and runs the binary that it keeps alive between requests."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from gamefuzz.errors import MachineError
from gamefuzz.execution.process import Process
from gamefuzz.execution.verdict import last_words
from gamefuzz.model.tracing import Conditions, TracedTarget, Tracer


def open_tracer(
    target: TracedTarget, conditions: Conditions, cancelled: Callable[[], bool] = lambda: False
) -> AbstractContextManager[Tracer]:
    """Once `cancelled` turns true, tracing raises Cancelled."""
    return target.tracer(conditions, lambda binary: _Served(binary, cancelled), cancelled)


class _Served:
    def __init__(self, binary: Path, cancelled: Callable[[], bool]) -> None:
        try:
            self.process = Process([str(binary)], {}, Path(), served=True)
        except OSError as error:
            raise MachineError(f"the traced target cannot start: {error.strerror}") from None
        self._cancelled = cancelled

    def ask(self, request: bytes, is_whole: Callable[[bytearray], bool]) -> bytearray | None:
        return self.process.ask(request, is_whole, self._cancelled)

    def end(self) -> str:
        return last_words(self.process.end()[0], self.process.log.text())
