"""Runs tasks on a Dask worker, which shares no disk with the client."""

import hashlib
import socket
import tempfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from distributed import Status, get_worker

from gamefuzz import plugins
from gamefuzz.execution.cores import allowed_cores, core_count
from gamefuzz.execution.pool import PortableTask, Result
from gamefuzz.paths import cache_folder
from gamefuzz.storage.machine import cpu_model


@dataclass(frozen=True)
class WorkerFacts:
    host: str
    cpu: str
    cores: frozenset[int]
    core_count: int
    gamefuzz: str
    engine_packages: Mapping[str, str]
    """The package and version that supplies each of its plug-in engines."""


@dataclass(frozen=True)
class BinaryMissing:
    """A worker answers with this if it does not have all of a task's binaries yet."""

    hashes: tuple[str, ...]


def describe_worker() -> WorkerFacts:
    cores = frozenset(allowed_cores())
    software = version("gamefuzz"), plugins.engines().packages
    return WorkerFacts(socket.gethostname(), cpu_model(), cores, core_count(), *software)


def run_task(
    task: PortableTask[Result], packed: Mapping[str, bytes]
) -> Result | BinaryMissing | None:
    """Runs the task from the worker's cache, to which it first adds the `packed` binaries."""
    paths = {sha256: cache_folder() / "binaries" / sha256 for sha256 in task.binaries}
    for sha256, content in packed.items():
        _install(zlib.decompress(content), paths[sha256])
    if missing := tuple(sha256 for sha256, path in paths.items() if not _is_intact(path)):
        return BinaryMissing(missing)
    worker = get_worker()
    current = worker.state.tasks[worker.get_current_task()]

    def cancelled() -> bool:
        # Dask lets a task run on after its client, or the scheduler, has gone.
        return current.state == "cancelled" or worker.status in (Status.closing, Status.closed)

    return task.relocated(paths).run(cancelled)


def _is_intact(binary: Path) -> bool:
    return binary.is_file() and hashlib.sha256(binary.read_bytes()).hexdigest() == binary.name


def _install(content: bytes, binary: Path) -> None:
    """Puts the binary in place by one rename, since workers may share a cache."""
    binary.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=binary.parent) as scratch:
        partial = Path(scratch, binary.name)
        partial.write_bytes(content)
        partial.chmod(0o755)
        partial.replace(binary)
