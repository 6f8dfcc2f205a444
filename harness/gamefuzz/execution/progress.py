"""Shows progress on stderr, as a bar on a terminal and as an occasional line in a log."""

import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from gamefuzz.storage.rows import TrialKey, TrialRow

_LOG_EVERY_SECONDS = 30.0
_DRAW_EVERY_SECONDS = 0.25


def note(text: str) -> None:
    with suppress(OSError):  # A terminal that has gone away must not cost a result.
        print(text, file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration_text(seconds: float) -> str:
    if seconds < 10:
        return f"{seconds:.2g} s" if seconds < 9.95 else "10 s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return f"{minutes} min {rest} s" if minutes else f"{rest} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min"


class Forecast:
    """Estimates the time left. A trial takes as long as others at its depth did, or the cap."""

    def __init__(self, cap_seconds: float, waiting: Iterable[TrialKey]) -> None:
        self._cap = cap_seconds
        self._left = Counter(key[:-1] for key in waiting)
        self._measured: Counter[tuple[object, ...]] = Counter()
        self._seconds: defaultdict[tuple[object, ...], float] = defaultdict(float)

    @property
    def core_seconds(self) -> float:
        means = {depth: self._seconds[depth] / count for depth, count in self._measured.items()}
        return sum(count * means.get(depth, self._cap) for depth, count in self._left.items())

    def text(self, cores: int) -> str:
        """A depth that has not been tried is taken at its worst, which may be far too long."""
        hedge = "up to" if (+self._left).keys() - self._measured.keys() else "about"
        return f"{hedge} {duration_text(self.core_seconds / max(1, cores))} left"

    def learn(self, row: TrialRow) -> None:
        """Takes a trial's duration into account. The trial may be from an earlier run."""
        if row.outcome.is_measured and row.wall_seconds is not None:
            self._measured[row.key[:-1]] += 1
            self._seconds[row.key[:-1]] += row.wall_seconds

    def finish(self, row: TrialRow) -> None:
        self._left[row.key[:-1]] -= 1
        self.learn(row)


class Bar:
    def __init__(self, title: str, total: int, progress: Progress | None, pause: float) -> None:
        self._title, self._total, self._progress, self._pause = title, total, progress, pause
        self._shown = time.monotonic()
        if progress:
            self._task = progress.add_task(f"0/{total}", total=total)

    def show(self, done: int, remark: str | Callable[[], str] = "") -> None:
        if time.monotonic() - self._shown < self._pause:
            return
        self._shown = time.monotonic()
        text = ", ".join(
            filter(None, (f"{done}/{self._total}", remark() if callable(remark) else remark))
        )
        if self._progress:
            with suppress(OSError):
                self._progress.update(self._task, completed=done, description=text, refresh=True)
        else:
            note(f"{self._title} {text}")


@contextmanager
def progress_bar(title: str, total: int, log_every: float = _LOG_EVERY_SECONDS) -> Iterator[Bar]:
    console = Console(stderr=True)
    if not console.is_interactive:
        yield Bar(title, total, None, log_every)
        return
    columns = (TextColumn(title), BarColumn(), TextColumn("{task.description}", markup=False))
    # Drawn only when asked: a refresh thread would take time from the trials.
    progress = Progress(
        *columns, console=console, auto_refresh=False, transient=True, redirect_stdout=False
    )
    progress.start()
    try:
        yield Bar(title, total, progress, _DRAW_EVERY_SECONDS)
    finally:
        with suppress(OSError):
            progress.stop()
