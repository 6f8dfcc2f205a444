"""Chooses whether targets are built in a container or on this machine."""

import os
import platform
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from packaging.version import Version

from gamefuzz.build.toolchain import Toolchain
from gamefuzz.errors import BuildError, InputError, MachineError, did_you_mean

if TYPE_CHECKING:
    from gamefuzz.build.container_engine import ContainerEngine

BUILDER_VARIABLE = "GAMEFUZZ_BUILDER"
IMAGE_GLIBC = Version("2.36")
"""That of Debian 12, which a binary from the image needs on the machine that runs it."""


class Builder(StrEnum):
    AUTO = "auto"
    CONTAINER = "container"
    HOST = "host"


def resolve_builder(builder: str | None = None) -> Builder:
    """The builder of that name. None takes `GAMEFUZZ_BUILDER`, or else `auto`."""
    name = builder or os.environ.get(BUILDER_VARIABLE, "").strip() or Builder.AUTO
    try:
        return Builder(name.lower())
    except ValueError:
        where = "" if builder else f" in {BUILDER_VARIABLE}"
        raise InputError(
            f"unknown builder {name!r}{where}; {did_you_mean(name, Builder)}"
        ) from None


@dataclass(frozen=True)
class Choice:
    engine: "ContainerEngine | None"
    """None is the host."""
    reason: str

    def __str__(self) -> str:
        where = f"in a container on {self.engine.name}" if self.engine else "on this machine"
        return f"{where}, since {self.reason}"

    def toolchain(self) -> Toolchain:
        if self.engine:
            from gamefuzz.build.container import ContainerToolchain

            return ContainerToolchain(self.engine)
        from gamefuzz.build.host import HostToolchain

        return HostToolchain()


def choose_builder(builder: str | None = None) -> Choice:
    """Decides where to build. The `host` builder never looks for a container engine."""
    chosen = resolve_builder(builder)
    if chosen is Builder.HOST:
        return Choice(None, "the builder is host")
    library, version = platform.libc_ver()
    if chosen is Builder.AUTO and library == "glibc" and Version(version) < IMAGE_GLIBC:
        return Choice(None, f"the image's binaries need glibc {IMAGE_GLIBC}, and it has {version}")
    from gamefuzz.build.container_engine import NoEngineError, find_engine

    try:
        engine = find_engine()
    except NoEngineError as error:
        if chosen is Builder.AUTO:
            return Choice(None, str(error))
        raise MachineError(
            f"{error}; start Docker or `podman system service`, point DOCKER_HOST at an engine, "
            "or use --builder host"
        ) from None
    return Choice(engine, "it answers" if chosen is Builder.AUTO else "the builder is container")


@contextmanager
def open_toolchain(builder: str | None = None) -> Iterator[Toolchain]:
    """The builder's toolchain, closed on the way out. Says on stderr which it is, and why."""
    choice = choose_builder(builder)
    print(f"Building {choice}.", file=sys.stderr)
    try:
        toolchain = choice.toolchain()
    except (BuildError, MachineError) as error:
        if not (choice.engine and resolve_builder(builder) is Builder.AUTO):
            raise
        fallback = Choice(None, f"{choice.engine.name} failed: {str(error).splitlines()[0]}")
        try:
            toolchain = fallback.toolchain()
        except MachineError as no_host:
            raise type(error)(f"{error}\nThis machine cannot build either: {no_host}") from None
        print(f"Building {fallback}.", file=sys.stderr)
    with closing(toolchain):
        yield toolchain
