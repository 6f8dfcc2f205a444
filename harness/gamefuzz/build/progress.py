"""Says which steps of a build are under way, so that a long one does not look like a hang."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.live import Live
from rich.text import Text

LOG_EVERY_SECONDS = 10.0
_FIRST_LOG_SECONDS = 3.0
_TICK_SECONDS = 0.5


class BuildProgress:
    """The steps that are running, in any thread. It prints nothing."""

    def __init__(self) -> None:
        self._steps: list[tuple[str, str, float]] = []
        self._lock = threading.RLock()

    @contextmanager
    def step(self, subject: str, activity: str) -> Iterator[None]:
        """Notes that the activity, such as a compiler's run, is under way for the subject."""
        step = (subject, activity, time.monotonic())
        with self._lock:
            self._steps.append(step)
            self._changed()
        try:
            yield
        finally:
            with self._lock:
                self._steps.remove(step)
                self._changed()

    def text(self) -> str:
        """Each step with the time that it has taken, such as `go.cc (clang, 4 s)`."""
        with self._lock:
            steps, now = list(self._steps), time.monotonic()
        # Of the threads that wait for the same step, the first is the one that does it.
        began = {(subject, activity): start for subject, activity, start in reversed(steps)}
        return ", ".join(
            f"{subject} ({activity}, {now - start:.0f} s)"
            for (subject, activity), start in sorted(began.items(), key=lambda step: step[1])
        )

    def _changed(self) -> None:
        """Called under the lock whenever a step starts or ends."""


class ShownProgress(BuildProgress):
    """Also shows the steps on stderr: on a terminal in a passing line, in a log now and then.

    A quick build shows nothing. Between builds there is no line on the terminal and no thread.
    """

    def __init__(self) -> None:
        super().__init__()
        self._console = Console(stderr=True)
        self._line: Live | None = None
        self._idle = threading.Event()
        self._idle.set()
        self._ticked = self._worked = 0.0
        self._log_at = _FIRST_LOG_SECONDS

    def _changed(self) -> None:
        if self._steps and self._idle.is_set():
            self._idle, self._ticked = threading.Event(), time.monotonic()
            threading.Thread(target=self._tick, args=(self._idle,), daemon=True).start()
        elif not self._steps:
            self._idle.set()
            self._count_time()
            if line := self._line:
                self._line = None
                with suppress(OSError):
                    line.stop()

    def _count_time(self) -> None:
        """Only time spent building counts towards a log's next line."""
        now = time.monotonic()
        self._worked += now - self._ticked
        self._ticked = now

    def _tick(self, idle: threading.Event) -> None:
        while not idle.wait(_TICK_SECONDS):
            # A terminal that has gone away must not stop the build.
            with self._lock, suppress(OSError):
                if not idle.is_set():
                    self._show(f"Building {self.text()}")

    def _show(self, text: str) -> None:
        self._count_time()
        if self._console.is_interactive:
            if not self._line:
                self._line = Live(
                    console=self._console, auto_refresh=False, transient=True, redirect_stdout=False
                )
                self._line.start()
            self._line.update(Text(text), refresh=True)
        elif self._worked >= self._log_at:
            self._log_at = self._worked + LOG_EVERY_SECONDS
            print(text, file=sys.stderr)
