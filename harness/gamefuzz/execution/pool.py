"""Where trials run: the interface, and the cores of this machine."""

from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Protocol

from gamefuzz.workflows.benchmark.single import Measurement, Order, measure


class Pool(Protocol):
    @property
    def slots(self) -> int:
        """How many trials it can run at once. A cluster's number changes."""

    @property
    def running(self) -> int:
        """Orders submitted and not yet collected."""

    def submit(self, order: Order) -> None: ...

    def collect(self, seconds: float) -> list[Measurement]:
        """The trials that have finished, after waiting at most this long for the first."""

    def stop(self) -> list[Measurement]:
        """Ends the running trials, and returns those that had finished by themselves."""


class LocalPool:
    """A thread a trial. The threads only wait, so they cost the targets next to nothing."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._threads = ThreadPoolExecutor(slots, thread_name_prefix="trial")
        self._futures: set[Future[Measurement | None]] = set()
        self._stopping = False

    @property
    def running(self) -> int:
        return len(self._futures)

    def submit(self, order: Order) -> None:
        self._futures.add(self._threads.submit(measure, order, lambda: self._stopping))

    def collect(self, seconds: float) -> list[Measurement]:
        done = wait(self._futures, seconds, FIRST_COMPLETED).done
        # A failure is raised only after the trials that ended beside it have been handed over.
        finished = {future for future in done if not future.exception()} or done
        self._futures -= finished
        return [measured for future in finished if (measured := future.result())]

    def stop(self) -> list[Measurement]:
        self._stopping = True
        self._threads.shutdown()
        futures, self._futures = self._futures, set()
        return [done for future in futures if not future.exception() and (done := future.result())]
