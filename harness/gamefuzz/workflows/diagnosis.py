"""Finds out what this machine has and lacks for gamefuzz, and says how to fix each lack."""

import os
import platform
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from importlib import metadata

from gamefuzz import plugins
from gamefuzz.build.builders import Choice, choose_builder
from gamefuzz.build.host import HostToolchain
from gamefuzz.errors import MachineError
from gamefuzz.model.programs import shipped_programs
from gamefuzz.paths import cache_folder
from gamefuzz.storage.machine import describe_machine, machine_warnings
from gamefuzz.targets.programs.preparing import install_command
from gamefuzz.workflows.catalogue import plugin_failures


class Status(StrEnum):
    OK = "ok"
    NOTE = "note"
    """Worth knowing, but experiments run."""
    MISSING = "missing"
    """No experiment runs until this is fixed."""


@dataclass(frozen=True)
class Diagnosis:
    status: Status
    subject: str
    detail: str


def diagnose(builder: str | None = None) -> list[Diagnosis]:
    """Examines the machine. It builds nothing, and seeks a container engine only if needed."""
    return [
        Diagnosis(Status.OK, "gamefuzz", metadata.version("gamefuzz")),
        _system(),
        *_builder(builder),
        _cache(),
        _afl(),
        _dask(),
        _phones(),
        *_plugins(),
        *(Diagnosis(Status.NOTE, "timing", text) for text in machine_warnings(os.cpu_count() or 1)),
    ]


def _system() -> Diagnosis:
    machine = describe_machine()
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        fix = "targets are x86-64 Linux programs; use `make docker-experiments`"
        return Diagnosis(Status.MISSING, "system", f"{machine.system}: {fix}")
    detail = f"{machine.system}, {machine.cores} cores, Python {machine.python}"
    return Diagnosis(Status.OK, "system", detail)


def _builder(builder: str | None) -> Iterator[Diagnosis]:
    try:
        choice = choose_builder(builder)
        yield Diagnosis(Status.OK, "builder", str(choice))
        yield from _tools(choice)
    except MachineError as error:
        yield Diagnosis(Status.MISSING, "toolchain", str(error))


def _tools(choice: Choice) -> Iterator[Diagnosis]:
    if choice.engine is None:
        with closing(HostToolchain()) as toolchain:
            for tool in ("clang", "rlc", "open_spiel"):
                yield Diagnosis(Status.OK, tool, toolchain.identity[tool])
        return
    from gamefuzz.build.container_image import find_image, image_tag

    with closing(choice.engine.api):
        built = find_image(choice.engine)
    if built:
        yield Diagnosis(Status.OK, "image", image_tag())
    else:
        yield Diagnosis(Status.NOTE, "image", "the first build makes it, which needs the network")


def _cache() -> Diagnosis:
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        fix = "set GAMEFUZZ_CACHE to a folder that you can write to"
        return Diagnosis(Status.MISSING, "cache", f"{folder}: {error.strerror}; {fix}")
    return Diagnosis(
        Status.OK, "cache", f"{folder}, {shutil.disk_usage(folder).free / 1e9:.1f} GB free"
    )


def _afl() -> Diagnosis:
    if found := shutil.which("afl-fuzz"):
        return Diagnosis(Status.OK, "afl++", found)
    return Diagnosis(Status.NOTE, "afl++", "only for that engine: sudo apt-get install afl++")


def _phones() -> Diagnosis:
    phones = shipped_programs().values()
    absent = [it.package for it in phones if it.package and not shutil.which(it.command[0])]
    if absent:
        return Diagnosis(Status.NOTE, "phones", f"only for programs: {install_command(*absent)}")
    return Diagnosis(Status.OK, "phones", ", ".join(phone.name for phone in phones))


def _plugins() -> Iterator[Diagnosis]:
    for kind, registry in (("variant", plugins.variants()), ("engine", plugins.engines())):
        for name, package in registry.packages.items():
            yield Diagnosis(Status.OK, "plug-in", f"the {kind} {name}, from {package}")
    for failure in plugin_failures():
        yield Diagnosis(Status.NOTE, "plug-in", f"{failure}; upgrade or uninstall its package")


def _dask() -> Diagnosis:
    try:
        return Diagnosis(Status.OK, "dask", metadata.version("distributed"))
    except metadata.PackageNotFoundError:
        return Diagnosis(Status.NOTE, "dask", "only for --scheduler: pip install distributed")
