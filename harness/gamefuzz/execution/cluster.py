"""Trials on the workers of a Dask scheduler.

Each trial is bound to one worker. Left to itself, Dask would fill a worker's threads however
few cores it has, and workers on one host know nothing of each other.
"""

# Much of the client has no annotations.
# mypy: allow-untyped-calls

import logging
import time
import zlib
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from queue import Empty, SimpleQueue
from typing import TypeAlias

from distributed import Client, Future
from distributed.comm.addressing import get_address_host_port

from gamefuzz.errors import InputError, MachineError
from gamefuzz.execution.verdict import Reason
from gamefuzz.execution.worker import BinaryWanted, WorkerFacts, describe_worker, run_order
from gamefuzz.workflows.benchmark.plan import unmeasured_row
from gamefuzz.workflows.benchmark.single import Measurement, Order

_Task: TypeAlias = "Future[Measurement | BinaryWanted | None]"

_SURVEY_SECONDS = 1.0
_MOST_LOSSES = 3
"""A trial that has taken this many workers with it is an error."""


@dataclass(frozen=True)
class _Attempt:
    order: Order
    worker: str = ""
    losses: int = 0
    has_binary: bool = False


@contextmanager
def connect(address: str) -> Iterator[Client]:
    try:
        # A client that is given a malformed address hangs when it is thrown away.
        get_address_host_port(address)
    except (ValueError, NotImplementedError) as error:
        raise InputError(
            f"--scheduler {address} is not a Dask address ({error}); write tcp://HOST:8786"
        ) from None
    with _quiet("distributed.client"):
        try:
            client = Client(address, set_as_default=False)
        except OSError:
            raise MachineError(
                f"no Dask scheduler answers at {address}; start one with `dask scheduler`"
            ) from None
        with client:
            yield client


@contextmanager
def _quiet(name: str) -> Iterator[None]:
    """The client logs a traceback for a lost connection, which is reported here in a line."""
    logger = logging.getLogger(name)
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)


def share_cores(workers: dict[str, tuple[WorkerFacts, int]]) -> dict[str, int]:
    """How many trials each worker may run, given its facts and threads: one a core of its host."""
    taken: dict[str, set[int]] = {}
    slots = {}
    # Workers with the least choice choose first.
    for address, (facts, threads) in sorted(workers.items(), key=lambda w: len(w[1][0].cores)):
        used = taken.setdefault(facts.host, set())
        cores = sorted(facts.cores - used)[: min(threads, facts.core_count)]
        used.update(cores)
        slots[address] = len(cores)
    return slots


class ClusterPool:
    def __init__(
        self,
        client: Client,
        most: int | None,
        *,
        note: Callable[[str], None],
        warn: Callable[[str], None],
    ) -> None:
        self._client, self._most, self._note, self._warn = client, most, note, warn
        self._facts: dict[str, WorkerFacts] = {}
        self._slots: dict[str, int] = {}
        self._cpus: set[str] = set()
        self._surveyed = 0.0
        self._had_workers = True
        self._waiting: deque[_Attempt] = deque()
        self._attempts: dict[_Task, _Attempt] = {}
        self._done: SimpleQueue[_Task] = SimpleQueue()
        self._finished: list[Measurement] = []
        self._survey()

    @property
    def slots(self) -> int:
        total = sum(self._slots.values())
        return min(total, self._most or total)

    @property
    def running(self) -> int:
        return len(self._waiting) + len(self._attempts)

    def submit(self, order: Order) -> None:
        self._waiting.append(_Attempt(order))
        self._place()

    def collect(self, seconds: float) -> list[Measurement]:
        with suppress(Empty):
            self._settle(self._done.get(timeout=seconds))
            while True:
                self._settle(self._done.get_nowait())
        if time.monotonic() - self._surveyed > _SURVEY_SECONDS:
            self._survey()
        self._place()
        finished, self._finished = self._finished, []
        return finished

    def stop(self) -> list[Measurement]:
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
            self._send(replace(self._waiting.popleft(), worker=worker, has_binary=False))

    def _send(self, attempt: _Attempt) -> None:
        order = attempt.order
        packed = zlib.compress(order.job.binary.read_bytes()) if attempt.has_binary else None
        with self._scheduler() as client:
            future = client.submit(run_order, order, packed, workers=[attempt.worker], pure=False)
        self._attempts[future] = attempt
        future.add_done_callback(self._done.put)

    def _settle(self, future: _Task) -> None:
        if future not in self._attempts:
            return
        attempt = self._attempts[future]
        try:
            answer = future.result(timeout=_SURVEY_SECONDS)
        except Exception as error:  # Whatever a worker raised, or Dask's word that it is gone.
            self._retry(future, f"{type(error).__name__}: {error}")
            return
        if isinstance(answer, Measurement):
            del self._attempts[future]
            self._finished.append(answer)
        elif isinstance(answer, BinaryWanted) and not attempt.has_binary:
            del self._attempts[future]
            self._send(replace(attempt, has_binary=True))
        else:
            self._retry(future, "the worker dropped the trial")

    def _retry(self, future: _Task, cause: str) -> None:
        attempt = self._attempts.pop(future)
        with self._scheduler() as client:
            client.cancel([future])
        if attempt.losses + 1 < _MOST_LOSSES:
            self._waiting.append(replace(attempt, losses=attempt.losses + 1))
            self._surveyed = 0.0
            return
        order = attempt.order
        detail = f"{attempt.worker}: {cause}"
        row = unmeasured_row(order.key, order.job.search.seed, Reason.WORKER, detail)
        self._finished.append(Measurement(row))

    def _survey(self) -> None:
        """Takes on workers that have joined, and moves the trials of those that are lost."""
        with self._scheduler() as client:
            threads: dict[str, int] = client.nthreads()
        for address in threads.keys() - self._facts.keys():
            self._admit(address)
        for address in self._facts.keys() - threads.keys():
            self._note(f"Lost the worker {address}; its trials will run elsewhere.")
            del self._facts[address]
        for future, attempt in list(self._attempts.items()):
            if attempt.worker not in self._facts:
                self._retry(future, "the worker was lost")
        self._slots = share_cores({key: (it, threads[key]) for key, it in self._facts.items()})
        if self._had_workers and not self._facts:
            self._note("The scheduler has no workers; waiting for one.")
        self._had_workers = bool(self._facts)
        self._surveyed = time.monotonic()

    def _admit(self, address: str) -> None:
        try:
            facts: WorkerFacts = self._client.run(describe_worker, workers=[address])[address]
        except (OSError, KeyError):
            return  # It has left again.
        except ImportError as error:
            raise MachineError(
                f"the worker {address} cannot run trials ({error}); install gamefuzz[dask] there"
            ) from None
        if facts.gamefuzz != version("gamefuzz"):
            raise MachineError(
                f"the worker {address} has gamefuzz {facts.gamefuzz}; "
                f"install {version('gamefuzz')} there, as here"
            )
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
                "lost the Dask scheduler; finished trials are kept, so run the command again"
            ) from None
