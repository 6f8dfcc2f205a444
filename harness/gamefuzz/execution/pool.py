"""Runs tasks a few at a time, on the cores of this machine or on a Dask cluster."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, Protocol, Self, TypeVar

from gamefuzz.errors import InputError, MachineError
from gamefuzz.execution.cores import core_count
from gamefuzz.execution.progress import note

POLL_SECONDS = 0.1
Result = TypeVar("Result")
_Result_co = TypeVar("_Result_co", covariant=True)


class Task(Protocol[_Result_co]):
    def run(self, cancelled: Callable[[], bool]) -> _Result_co | None:
        """Does the work, and gives it up soon after `cancelled` turns true. None is no result."""


class PortableTask(Task[_Result_co], Protocol):
    """A task that can be pickled for another machine, and that does no harm if it runs twice."""

    @property
    def binaries(self) -> Mapping[str, Path]:
        """The programs that the task runs, by their SHA-256."""

    def relocated(self, paths: Mapping[str, Path]) -> Task[_Result_co]:
        """Returns the same task, with a worker's copies in place of its binaries."""

    def lost(self, cause: str) -> _Result_co:
        """Returns what stands for the result after every attempt has failed, or raises."""


class Pool(ABC, Generic[Result]):
    """Runs the tasks that it is given. Leaving its `with` block stops it."""

    slots: int
    """The number of tasks that can run at once. It changes as a cluster's workers do."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    @abstractmethod
    def running(self) -> int:
        """The number of tasks that have been submitted and not yet collected."""

    @abstractmethod
    def submit(self, task: PortableTask[Result]) -> None:
        """Starts the task as soon as a slot is free."""

    @abstractmethod
    def collect(self, seconds: float) -> list[Result]:
        """Returns the results that are ready, after waiting at most this long for the first."""

    @abstractmethod
    def stop(self) -> list[Result]:
        """Cancels the running tasks, and returns the results that were not yet collected."""


class LocalPool(Pool[Result]):
    """Runs each task in a thread of this process, so a task need not be portable."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._threads = ThreadPoolExecutor(slots, thread_name_prefix="task")
        self._futures: set[Future[Result | None]] = set()
        self._stopping = False

    @property
    def running(self) -> int:
        return len(self._futures)

    def submit(self, task: Task[Result]) -> None:
        self._futures.add(self._threads.submit(task.run, lambda: self._stopping))

    def collect(self, seconds: float) -> list[Result]:
        done = wait(self._futures, seconds, FIRST_COMPLETED).done
        # A failure is raised only after the tasks that ended beside it have been handed over.
        return self._take({future for future in done if not future.exception()} or done)

    def stop(self) -> list[Result]:
        self._stopping = True
        self._threads.shutdown()
        self._futures = {future for future in self._futures if not future.exception()}
        return self._take(self._futures)

    def _take(self, futures: set[Future[Result | None]]) -> list[Result]:
        self._futures = self._futures - futures
        return [result for future in futures if (result := future.result()) is not None]


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs must be at least 1, not {jobs}")


def local_slots(jobs: int | None) -> int:
    """Returns `jobs`, but no more than the cores available, and warns if it had to cut it."""
    cores = core_count()
    if jobs is not None and jobs > cores:
        note(
            f"Warning: --jobs {jobs} is more than the cores available; running {cores} at a "
            "time, because sharing a core would inflate the times that are measured"
        )
    return min(jobs or cores, cores)


@contextmanager
def open_pool(
    jobs: int | None,
    scheduler: str | None,
    *,
    engines: Collection[str] = (),
    warn: Callable[[str], None] = lambda _: None,
) -> Iterator[Pool[Result]]:
    """Opens a pool with a slot for each core, up to `jobs`, and stops it when the block ends.

    With a `scheduler`, the cores are those of its workers. Each of them must have the plug-ins
    that supply `engines`, and `warn` is told if their times cannot be compared.
    """
    if scheduler is None:
        with LocalPool[Result](local_slots(jobs)) as pool:
            yield pool
        return
    try:
        from gamefuzz.execution.cluster import ClusterPool, connect
    except ImportError:
        raise MachineError("--scheduler needs Dask: pip install 'gamefuzz[dask]'") from None
    with connect(scheduler) as client, ClusterPool[Result](client, jobs, engines, warn) as cluster:
        yield cluster


def run_all(pool: Pool[Result], tasks: Iterable[PortableTask[Result]]) -> Iterator[Result]:
    """Keeps the pool's slots full until every task has run, and yields results as they come."""
    waiting = iter(tasks)
    task = next(waiting, None)
    while task or pool.running:
        while task and pool.running < pool.slots:
            pool.submit(task)
            task = next(waiting, None)
        yield from pool.collect(POLL_SECONDS)
