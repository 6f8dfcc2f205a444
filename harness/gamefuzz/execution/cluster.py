"""Runs tasks on the workers of a Dask scheduler.

Each task is bound to one worker. Left to itself, Dask would fill a worker's threads however
few cores it has, and workers on one host know nothing of each other.
"""

# Much of the client has no annotations.
# mypy: allow-untyped-calls

import logging
import sys
import time
import zlib
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from queue import Empty, SimpleQueue
from typing import Generic, TypeAlias, cast

from distributed import Client, Future
from distributed.comm.addressing import get_address_host_port

from gamefuzz import plugins
from gamefuzz.errors import InputError, MachineError
from gamefuzz.execution.pool import Pool, PortableTask, Result
from gamefuzz.execution.progress import note
from gamefuzz.execution.worker import BinaryMissing, WorkerFacts, describe_worker, run_task

_Future: TypeAlias = "Future[object]"

_SURVEY_SECONDS = 1.0
_MOST_ATTEMPTS = 3
_FETCH_SECONDS = (1, 4, 16, 64)
"""The time that a finished task's result is given to arrive, at each try."""


@dataclass(frozen=True)
class _Attempt(Generic[Result]):
    task: PortableTask[Result]
    worker: str = ""
    number: int = 1
    sends: tuple[str, ...] = ()
    """The hashes of the binaries that go with it."""


@contextmanager
def connect(address: str) -> Iterator[Client]:
    try:
        # A client that is given a malformed address hangs when it is thrown away.
        get_address_host_port(address)
    except (ValueError, NotImplementedError) as error:
        raise InputError(
            f"--scheduler {address} is not a Dask address ({error}); write tcp://HOST:8786"
        ) from None
    # Dask logs a traceback for a lost connection, which we report in a line.
    logger = logging.getLogger("distributed.client")
    with ExitStack() as held:
        held.callback(logger.setLevel, logger.level)
        logger.setLevel(logging.CRITICAL)
        try:
            client = held.enter_context(Client(address, set_as_default=False))
        except OSError:
            raise MachineError(
                f"no Dask scheduler answers at {address}; start one with `dask scheduler`"
            ) from None
        yield client


def share_cores(workers: dict[str, tuple[WorkerFacts, int]]) -> dict[str, int]:
    """Gives each worker a slot for each of its threads that can have a core to itself."""
    taken: dict[str, set[int]] = {}
    slots = {}
    # Workers with the least choice choose first.
    for address, (facts, threads) in sorted(workers.items(), key=lambda w: len(w[1][0].cores)):
        used = taken.setdefault(facts.host, set())
        cores = sorted(facts.cores - used)[: min(threads, facts.core_count)]
        used.update(cores)
        slots[address] = len(cores)
    return slots


def _check_software(address: str, facts: WorkerFacts, engines: Collection[str]) -> None:
    """Refuses a worker whose gamefuzz, or whose plug-in for one of the engines, is not ours."""
    if facts.gamefuzz != version("gamefuzz"):
        raise MachineError(
            f"the worker {address} has gamefuzz {facts.gamefuzz}; "
            f"install {version('gamefuzz')} there, as here"
        )
    for engine in engines:
        ours, theirs = plugins.engines().packages.get(engine), facts.engine_packages.get(engine)
        if ours != theirs:
            has = f"has the engine {engine} from {theirs}" if theirs else f"has no engine {engine}"
            raise MachineError(
                f"the worker {address} {has}; install {ours} there, and restart the worker"
            )


class ClusterPool(Pool[Result]):
    """Follows workers as they come and go, and moves the tasks of those it loses."""

    def __init__(
        self,
        client: Client,
        most: int | None,
        engines: Collection[str],
        warn: Callable[[str], None],
    ) -> None:
        self._client, self._most, self._engines, self._warn = client, most, engines, warn
        self._facts: dict[str, WorkerFacts] = {}
        self._slots: dict[str, int] = {}
        self._cpus: set[str] = set()
        self._surveyed = 0.0
        self._had_workers = True
        self._waiting: deque[_Attempt[Result]] = deque()
        self._attempts: dict[_Future, _Attempt[Result]] = {}
        self._done: SimpleQueue[_Future] = SimpleQueue()
        self._finished: list[Result] = []
        self._survey()

    @property
    def running(self) -> int:
        return len(self._waiting) + len(self._attempts)

    def submit(self, task: PortableTask[Result]) -> None:
        self._waiting.append(_Attempt(task))
        self._place()

    def collect(self, seconds: float) -> list[Result]:
        with suppress(Empty):
            self._settle(self._done.get(timeout=seconds))
            while True:
                self._settle(self._done.get_nowait())
        if time.monotonic() - self._surveyed > _SURVEY_SECONDS:
            self._survey()
        self._place()
        finished, self._finished = self._finished, []
        return finished

    def stop(self) -> list[Result]:
        if self._attempts and self._client.status == "running":
            with suppress(OSError):
                self._client.cancel(list(self._attempts))
        self._attempts.clear()
        self._waiting.clear()
        finished, self._finished = self._finished, []
        return finished

    def _place(self) -> None:
        free = Counter(self._slots)
        free.subtract(attempt.worker for attempt in self._attempts.values())
        while self._waiting and (free := +free):
            worker = free.most_common(1)[0][0]
            free[worker] -= 1
            self._send(replace(self._waiting.popleft(), worker=worker, sends=()))

    def _send(self, attempt: _Attempt[Result]) -> None:
        task = attempt.task
        packed = {it: zlib.compress(task.binaries[it].read_bytes()) for it in attempt.sends}
        with self._scheduler() as client:
            future = client.submit(run_task, task, packed, workers=[attempt.worker], pure=False)
        self._attempts[future] = attempt
        future.add_done_callback(self._done.put)

    def _settle(self, future: _Future) -> None:
        if future not in self._attempts:
            return
        attempt = self._attempts[future]
        try:
            answer = self._fetch(future, attempt.worker)
        except InputError:  # No other worker would accept it either.
            raise
        except Exception as error:  # Whatever a worker raised, or Dask's word that it is gone.
            self._retry(future, f"{type(error).__name__}: {error}")
            return
        missing = answer.hashes if isinstance(answer, BinaryMissing) else ()
        if answer is None or (missing and attempt.sends):
            self._retry(future, "the worker dropped the task")
            return
        del self._attempts[future]
        if missing:
            self._send(replace(attempt, sends=missing))
        else:
            self._finished.append(cast(Result, answer))

    def _fetch(self, future: _Future, worker: str) -> object:
        """Downloads a result, which stays on its worker until it is asked for.

        Dask's timeout covers the download, and without one it waits for ever if the worker is lost.
        """
        for seconds in _FETCH_SECONDS:
            with suppress(TimeoutError):
                return future.result(timeout=seconds)
            if worker not in self._client.nthreads():
                break
        raise TimeoutError("its result did not arrive")

    def _retry(self, future: _Future, cause: str) -> None:
        attempt = self._attempts.pop(future)
        with self._scheduler() as client:
            client.cancel([future])
        if attempt.number < _MOST_ATTEMPTS:
            self._waiting.append(replace(attempt, number=attempt.number + 1))
            self._surveyed = 0.0
        else:
            self._finished.append(attempt.task.lost(f"{attempt.worker}: {cause}"))

    def _survey(self) -> None:
        """Takes on workers that have joined, and moves the tasks of those that are lost."""
        with self._scheduler() as client:
            threads: dict[str, int] = client.nthreads()
        for address in threads.keys() - self._facts.keys():
            self._admit(address)
        for address in self._facts.keys() - threads.keys():
            note(f"Lost the worker {address}; its work will run elsewhere.")
            del self._facts[address]
        for future, attempt in list(self._attempts.items()):
            if attempt.worker not in self._facts:
                self._retry(future, "the worker was lost")
        self._slots = share_cores({key: (it, threads[key]) for key, it in self._facts.items()})
        self.slots = min(sum(self._slots.values()), self._most or sys.maxsize)
        if self._had_workers and not self._facts:
            note("The scheduler has no workers; waiting for one.")
        self._had_workers = bool(self._facts)
        self._surveyed = time.monotonic()

    def _admit(self, address: str) -> None:
        try:
            facts: WorkerFacts = self._client.run(describe_worker, workers=[address])[address]
        except (OSError, KeyError):
            return  # It has left again.
        except ImportError as error:
            raise MachineError(
                f"the worker {address} cannot load gamefuzz ({error}); install gamefuzz[dask] there"
            ) from None
        _check_software(address, facts, self._engines)
        self._facts[address] = facts
        if self._cpus and facts.cpu not in self._cpus:
            cpus = "; ".join(sorted({*self._cpus, facts.cpu}))
            self._warn(f"The workers' CPUs differ ({cpus}), so their times are not comparable.")
        self._cpus.add(facts.cpu)

    @contextmanager
    def _scheduler(self) -> Iterator[Client]:
        try:
            if self._client.status != "running":
                raise OSError(self._client.status)
            yield self._client
        except OSError:
            raise MachineError(
                "lost the Dask scheduler; finished work is kept, so run the command again"
            ) from None
