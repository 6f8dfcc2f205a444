"""Finds a program's executable, and builds the sandbox and the tracer's library for it."""

import hashlib
import json
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Self

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.recipe import CC, OPTIMISATION, WARNINGS, Recipe, unity_source
from gamefuzz.errors import InputError, MachineError
from gamefuzz.model.programs import Program, split_command
from gamefuzz.runtime.recipes import c_files

_FOLDER = Path(__file__).parent / "c"
_COMPILE = (CC, "-std=gnu17", "-D_GNU_SOURCE", OPTIMISATION, *WARNINGS)
_LIBRARY_FLAGS = (
    *("-shared", "-fPIC", "-fvisibility=hidden", "-ftls-model=initial-exec"),
    # Neither the compiler nor glibc's headers may bring their own idea of a hooked function.
    *("-fno-builtin", "-U_FORTIFY_SOURCE", "-D__NO_INLINE__"),
    # Only the static libgcc offers its reader of unwind tables.
    *("-static-libgcc", "-ldl"),
)
_SANDBOX, _LIBRARY = "sandbox", "tracer.so"
LARGEST_DATAGRAM = 65_507


@dataclass(frozen=True)
class Prepared:
    """A program that is ready to be traced. It can be pickled."""

    program: Program
    sandbox: Path
    library: Path
    binaries: Mapping[str, Path]
    """Those two, by their SHA-256."""
    version: str
    """The package's version, or else the start of the executable's SHA-256."""
    digest: str
    """Covers the executable, its version, its settings and the tracer, but not the grammar."""

    def relocated(self, paths: Mapping[str, Path]) -> Self:
        """Returns the same program, with a worker's copies in place of its binaries."""
        moved = {path: paths[sha256] for sha256, path in self.binaries.items()}
        binaries = {sha256: paths[sha256] for sha256 in self.binaries}
        return replace(
            self, sandbox=moved[self.sandbox], library=moved[self.library], binaries=binaries
        )


def prepare(cache: BuildCache, program: Program) -> Prepared:
    """Raises if the program is missing or its settings cannot work. It starts nothing."""
    _check(program)
    prefix, path, arguments = split_command(resolved_command(program))
    executable = _sha256(Path(path))
    sandbox = cache.make(_recipe("the sandbox", "sandbox", _SANDBOX)) / _SANDBOX
    library = cache.make(_recipe("the tracer", "library", _LIBRARY, *_LIBRARY_FLAGS)) / _LIBRARY
    binaries = {_sha256(path): path for path in (sandbox, library)}
    version = package_version(program) or f"SHA-256 {executable[:12]}"
    files = {name: hashlib.sha256(content).hexdigest() for name, content in program.files.items()}
    settings = (program.port, program.sender_port, program.probe.hex(), program.retaint)
    words = [*prefix[1:], *arguments]
    content = [executable, version, words, files, settings, list(binaries)]
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    return Prepared(program, sandbox, library, binaries, version, digest)


def install_command(*packages: str) -> str:
    return f"sudo apt-get install --no-install-recommends {' '.join(packages)}"


def resolved_command(program: Program) -> tuple[str, ...]:
    """Returns the command with a full path for its executable, and for an `env` before that."""
    prefix, executable, arguments = split_command(program.command)
    env = [_full_path(program, word) for word in prefix[:1]]
    return (*env, *prefix[1:], _full_path(program, executable), *arguments)


def _full_path(program: Program, name: str) -> str:
    if found := shutil.which(name):
        return str(Path(found).absolute())
    if program.package:
        raise MachineError(f"{program.name} is not installed: {install_command(program.package)}")
    raise InputError(f"program {program.name}: {name} is neither an executable file nor on PATH")


def package_version(program: Program) -> str | None:
    """Asks dpkg, since the program itself may not be run outside a sandbox."""
    if not (program.package and shutil.which("dpkg-query")):
        return None
    command = ("dpkg-query", "--show", "--showformat=${Version}", "--", program.package)
    return subprocess.run(command, capture_output=True, text=True, check=False).stdout or None


def _check(program: Program) -> None:
    where = f"program {program.name}"
    if not program.command or any("\0" in word for word in program.command):
        raise InputError(f"{where}: its command is empty, or has a NUL character")
    if program.port == program.sender_port:
        raise InputError(f"{where}: port and sender_port are both {program.port}; change one")
    if len(program.probe) > LARGEST_DATAGRAM:
        raise InputError(f"{where}: its probe is over {LARGEST_DATAGRAM:,} bytes")
    plain = {PurePosixPath(name) for name in program.files if not name.endswith("/")}
    for name in program.files:
        path = PurePosixPath(name)
        if not path.parts or path.is_absolute() or ".." in path.parts or "\0" in name:
            raise InputError(f"{where}: the file {name!r} is not a path under its scratch home")
        if plain.intersection(path.parents) or (name.endswith("/") and path in plain):
            raise InputError(f"{where}: {name!r} needs a folder where another file is")


def _recipe(name: str, folder: str, output: str, *flags: str) -> Recipe:
    files = {**c_files(_FOLDER, "record.h"), **c_files(_FOLDER / folder)}
    files["all.c"] = unity_source(file for file in files if file.endswith(".c"))
    return Recipe(name, ((*_COMPILE, "all.c", *flags, "-o", output),), (output,), files)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
