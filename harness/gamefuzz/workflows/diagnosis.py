"""What this machine has and lacks for gamefuzz, each lack with its fix."""

import os
import platform
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from importlib import metadata

from gamefuzz.build.builders import Choice, choose_builder
from gamefuzz.build.host import HostToolchain
from gamefuzz.errors import MachineError
from gamefuzz.paths import cache_folder
from gamefuzz.storage.machine import describe_machine, machine_warnings


class Status(StrEnum):
    OK = "ok"
    NOTE = "note"
    """Worth knowing, but experiments run."""
    MISSING = "missing"
    """No experiment runs until this is fixed."""


@dataclass(frozen=True)
class Check:
    status: Status
    subject: str
    detail: str


def diagnose(builder: str | None = None) -> list[Check]:
    """Builds nothing. Looks for a container engine only if the builder may use one."""
    return [
        Check(Status.OK, "gamefuzz", metadata.version("gamefuzz")),
        _system(),
        *_builder(builder),
        _cache(),
        _afl(),
        _dask(),
        *(Check(Status.NOTE, "timing", text) for text in machine_warnings(os.cpu_count() or 1)),
    ]


def _system() -> Check:
    machine = describe_machine()
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        fix = "targets are x86-64 Linux programs; use `make docker-experiments`"
        return Check(Status.MISSING, "system", f"{machine.system}: {fix}")
    detail = f"{machine.system}, {machine.cores} cores, Python {machine.python}"
    return Check(Status.OK, "system", detail)


def _builder(builder: str | None) -> Iterator[Check]:
    try:
        choice = choose_builder(builder)
        yield Check(Status.OK, "builder", str(choice))
        yield from _tools(choice)
    except MachineError as error:
        yield Check(Status.MISSING, "toolchain", str(error))


def _tools(choice: Choice) -> Iterator[Check]:
    if choice.engine is None:
        with closing(HostToolchain()) as toolchain:
            for tool in ("clang", "rlc", "open_spiel"):
                yield Check(Status.OK, tool, toolchain.identity[tool])
        return
    from gamefuzz.build.container_image import find_image, image_tag

    with closing(choice.engine.api):
        built = find_image(choice.engine)
    if built:
        yield Check(Status.OK, "image", image_tag())
    else:
        yield Check(Status.NOTE, "image", "the first build makes it, which needs the network")


def _cache() -> Check:
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        fix = "set GAMEFUZZ_CACHE to a folder that you can write to"
        return Check(Status.MISSING, "cache", f"{folder}: {error.strerror}; {fix}")
    return Check(
        Status.OK, "cache", f"{folder}, {shutil.disk_usage(folder).free / 1e9:.1f} GB free"
    )


def _afl() -> Check:
    if found := shutil.which("afl-fuzz"):
        return Check(Status.OK, "afl++", found)
    return Check(Status.NOTE, "afl++", "only for that engine: sudo apt-get install afl++")


def _dask() -> Check:
    try:
        return Check(Status.OK, "dask", metadata.version("distributed"))
    except metadata.PackageNotFoundError:
        return Check(Status.NOTE, "dask", "only for --scheduler: pip install distributed")
