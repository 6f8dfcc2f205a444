"""What runs on a Dask worker. It shares no disk with the harness."""

import hashlib
import socket
import tempfile
import zlib
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from distributed import Status, get_worker

from gamefuzz.execution.cores import allowed_cores, core_count
from gamefuzz.paths import cache_folder
from gamefuzz.storage.machine import cpu_model
from gamefuzz.workflows.benchmark.single import Measurement, Order, measure


@dataclass(frozen=True)
class WorkerFacts:
    host: str
    cpu: str
    cores: frozenset[int]
    core_count: int
    gamefuzz: str


@dataclass(frozen=True)
class BinaryWanted:
    """The answer of a worker that does not have an order's binary yet."""


def describe_worker() -> WorkerFacts:
    cores = frozenset(allowed_cores())
    return WorkerFacts(socket.gethostname(), cpu_model(), cores, core_count(), version("gamefuzz"))


def run_order(order: Order, packed_binary: bytes | None) -> Measurement | BinaryWanted | None:
    binary = cache_folder() / "binaries" / order.sha256
    if packed_binary is not None:
        _install(zlib.decompress(packed_binary), binary)
    if not binary.is_file() or hashlib.sha256(binary.read_bytes()).hexdigest() != order.sha256:
        return BinaryWanted()
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def cancelled() -> bool:
        # Dask lets a task run on after its client, or the scheduler, has gone.
        return task.state == "cancelled" or worker.status in (Status.closing, Status.closed)

    return measure(replace(order, job=replace(order.job, binary=binary)), cancelled)


def _install(content: bytes, binary: Path) -> None:
    """By one rename, since workers may share a cache."""
    binary.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=binary.parent) as scratch:
        partial = Path(scratch, binary.name)
        partial.write_bytes(content)
        partial.chmod(0o755)
        partial.replace(binary)
