"""Finds Docker or Podman, which are both driven through Docker's API."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import docker
import urllib3
from docker.errors import DockerException

from gamefuzz.errors import MachineError

_PATIENCE_SECONDS = 10
_CONNECTIONS = 256
"""Each build in flight holds one."""
_FAILURES = (DockerException, OSError, urllib3.exceptions.HTTPError)


class NoEngineError(MachineError):
    """No container engine answers."""


@dataclass(frozen=True)
class ContainerEngine:
    api: docker.APIClient
    name: str
    """Such as `Podman 4.3.1`."""


def addresses(environment: Mapping[str, str]) -> list[str | None]:
    """Where to look, in order. None is Docker's current context, or its usual socket."""
    if chosen := environment.get("DOCKER_HOST"):
        return [chosen]
    folders = filter(None, (environment.get("XDG_RUNTIME_DIR"), "/run"))
    return [None, *(f"unix://{Path(folder, 'podman/podman.sock')}" for folder in folders)]


def find_engine() -> ContainerEngine:
    """The first engine that answers. With `DOCKER_HOST` set, no other address is tried."""
    reasons = []
    for address in addresses(os.environ):
        try:
            return _connect(address)
        except _FAILURES as error:
            reasons.append(f"{address or 'Docker'}: {_reason(error)}")
    raise NoEngineError(f"no container engine answers ({'; '.join(reasons)})")


def _connect(address: str | None) -> ContainerEngine:
    environment = {**os.environ, "DOCKER_HOST": address} if address else dict(os.environ)
    api = docker.from_env(
        environment=environment, timeout=_PATIENCE_SECONDS, max_pool_size=_CONNECTIONS
    ).api
    about = api.version()
    api.timeout = None  # type: ignore[assignment]  # A compiler may be silent for minutes.
    podman = any("Podman" in part["Name"] for part in about.get("Components", ()))
    return ContainerEngine(api, f"{'Podman' if podman else 'Docker'} {about['Version']}")


def _reason(error: BaseException) -> str:
    """The cause, without the layers that the HTTP libraries wrap around it."""
    if explanation := getattr(error, "explanation", None):
        return str(explanation)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    inner = error.__cause__ or error.__context__
    return _reason(inner) if inner else str(error)


@contextmanager
def engine_errors(action: str) -> Iterator[None]:
    """Turns a failure of the engine, or of the connection to it, into a short message."""
    try:
        yield
    except _FAILURES as error:
        raise MachineError(
            f"the container engine could not {action}: {_reason(error)}; "
            "repair it, or use --builder host"
        ) from None
