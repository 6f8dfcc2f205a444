"""The toolchain in the Dockerfile's image.

One container serves a whole command. Files are copied in and out, never mounted, so they belong
to the user under any engine (rootful, rootless, remote, confined), and a compiler sees nothing of
the host but its own recipe.
"""

import io
import itertools
import shlex
import tarfile
import tempfile
import threading
import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO

from gamefuzz.build.container_engine import ContainerEngine, engine_errors
from gamefuzz.build.container_image import ensure_image
from gamefuzz.build.recipe import CC, CXX, RLC, RLC_LIB, SITE, Command
from gamefuzz.build.toolchain import Completed, fill
from gamefuzz.errors import MachineError

_ENVIRONMENT = "/opt/gamefuzz"
_PLACES = {
    CC: "/usr/bin/clang-19",
    CXX: "/usr/bin/clang++-19",
    RLC: f"{_ENVIRONMENT}/bin/rlc",
    RLC_LIB: f"{_ENVIRONMENT}/lib",
    SITE: f"{_ENVIRONMENT}/lib/python3.11/site-packages",
}
_WORK = "/tmp"
_REMOVAL_SECONDS = 60
_INPUT_TIME = 1
"""The modification time of every input, which tells them from what the commands wrote."""


class ContainerToolchain:
    def __init__(self, engine: ContainerEngine) -> None:
        self._api = engine.api
        self._image = ensure_image(engine)
        self._name = f"gamefuzz-{uuid.uuid4().hex[:12]}"
        self._numbers = itertools.count()
        self._lock = threading.Lock()
        self._lifeline: io.IOBase | None = None
        self._closed = False
        try:
            self._start()
        except BaseException:
            self.close()
            raise

    def _start(self) -> None:
        """The container waits on its standard input, so it ends with us even on SIGKILL."""
        with engine_errors("start a container"):
            self._api.create_container(
                self._image,
                name=self._name,
                entrypoint=["cat"],
                stdin_open=True,
                host_config=self._api.create_host_config(network_mode="none", auto_remove=True),
            )
            self._lifeline = self._api.attach_socket(self._name, {"stdin": 1, "stream": 1})
            self._api.start(self._name)

    @cached_property
    def identity(self) -> Mapping[str, str]:
        packages = shlex.quote(_PLACES[SITE])
        versions = f"sed -n 's/^Version: //p' {packages}/%s-*.dist-info/METADATA"
        asked = self._shell(
            f"set -e; {_PLACES[CC]} --version | sed -n 1p; "
            f"{versions % 'rl_language_core'}; {versions % 'open_spiel'}"
        )
        if asked.status:
            raise MachineError(f"the toolchain image is damaged; remove it: {asked.output}")
        clang, rlc, open_spiel = asked.output.splitlines()
        return {
            "builder": "container",
            "clang": clang,
            "rlc": rlc,
            "open_spiel": open_spiel,
            "image": self._image,
        }

    def run(self, commands: Sequence[Command], folder: Path) -> Completed:
        with self._lock:
            name = f"recipe-{next(self._numbers)}"
        inside = f"{_WORK}/{name}"
        steps = " && ".join(shlex.join(fill(command, _PLACES)) for command in commands) or "true"
        try:
            with tempfile.TemporaryFile(dir=folder) as archive:
                _pack(folder, name, archive)
                with engine_errors("copy the sources in"):
                    self._api.put_archive(self._name, _WORK, archive)
            completed = self._shell(
                f'cd {inside} || exit; export TMPDIR="$PWD"; {steps}; status=$?; '
                f"find . -type f ! -newermt @{_INPUT_TIME} -delete; exit $status"
            )
            with engine_errors("copy the outputs out"):
                outputs = b"".join(self._api.get_archive(self._name, inside)[0])
        except MachineError:
            if not self._closed:
                raise
        if self._closed:
            raise MachineError("the build was stopped")
        _unpack(outputs, folder)
        return completed

    def _shell(self, script: str) -> Completed:
        # As on the host, no variable but PATH reaches a compiler.
        command = ["env", "-i", "PATH=/usr/bin:/bin", "sh", "-c", f"exec 2>&1; {script}"]
        with engine_errors("run a command"):
            process = self._api.exec_create(self._name, command)["Id"]
            output = self._api.exec_start(process)
            status = self._api.exec_inspect(process)["ExitCode"]
        return Completed(status, output.decode(errors="replace"))

    def close(self) -> None:
        with self._lock:
            if self._closed:
                return
            self._closed = True
        # The container may be gone already, and if the engine is, the lifeline is what is left.
        with suppress(MachineError), engine_errors("remove the container"):
            self._api.kill(self._name)
        with suppress(MachineError), engine_errors("remove the container"):
            self._api.remove_container(self._name, force=True)
        # Docker refuses that request while its own removal of the killed container is under way.
        with suppress(MachineError), engine_errors("remove the container"):
            self._api.wait(self._name, timeout=_REMOVAL_SECONDS, condition="removed")
        if self._lifeline:
            # Docker's client keeps the connection in the response that it hangs on the socket.
            getattr(self._lifeline, "_response", self._lifeline).close()
        self._api.close()


def _pack(folder: Path, name: str, archive: IO[bytes]) -> None:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        member.mtime = _INPUT_TIME
        return member

    with tarfile.open(fileobj=archive, mode="w", dereference=True) as tar:
        tar.add(folder, name, filter=anonymous)
    archive.seek(0)


def _unpack(archive: bytes, folder: Path) -> None:
    """Writes the regular files, below the archive's top folder, and nothing outside `folder`."""
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        for member in tar:
            parts = [part for part in member.name.split("/")[1:] if part not in ("", "..")]
            content = tar.extractfile(member) if member.isfile() or member.islnk() else None
            if content:
                path = folder.joinpath(*parts)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.unlink(missing_ok=True)  # An input may be a hard link into the cache.
                path.touch(mode=member.mode & 0o777 | 0o600)
                path.write_bytes(content.read())
