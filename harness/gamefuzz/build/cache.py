"""The build cache: each recipe's outputs, keyed by its content and the toolchain."""

import errno
import hashlib
import json
import os
import shutil
from pathlib import Path

from filelock import FileLock

from gamefuzz.build.progress import BuildProgress
from gamefuzz.build.recipe import Recipe
from gamefuzz.build.toolchain import Toolchain
from gamefuzz.errors import BuildError, MachineError
from gamefuzz.files import writing_to
from gamefuzz.paths import cache_folder

_SHOWN_LINES = 40
_HASHES = "SHA256SUMS"
_NO_SPACE = os.strerror(errno.ENOSPC)


class RecipeError(BuildError):
    """A command of a recipe failed."""

    def __init__(self, name: str, output: str) -> None:
        super().__init__(name, output)
        self.name = name
        self.output = output

    def __str__(self) -> str:
        shown = "\n".join(self.output.splitlines()[:_SHOWN_LINES])
        return f"could not build {self.name}:\n{shown}"


class BuildCache:
    """Builds each recipe once. Threads and processes may share a folder.

    An entry appears by one rename, so it is complete when it does. It holds its outputs' hashes, so
    that one which was damaged later is built again.
    """

    def __init__(
        self,
        toolchain: Toolchain,
        folder: Path | None = None,
        progress: BuildProgress | None = None,
    ) -> None:
        self.toolchain = toolchain
        self.progress = progress or BuildProgress()
        self._folder = (folder or cache_folder()).absolute() / "builds"
        self._hashes: dict[tuple[Path, int, int, int], str] = {}

    def entry(self, recipe: Recipe) -> Path:
        """Where the recipe's outputs are, or will be."""
        key = json.dumps([recipe.digest, dict(self.toolchain.identity)], sort_keys=True)
        return self._folder / hashlib.sha256(key.encode()).hexdigest()[:32]

    def has(self, recipe: Recipe) -> bool:
        entry = self.entry(recipe)
        try:
            return (entry / _HASHES).read_bytes() == self._hashes_of(entry, recipe)
        except FileNotFoundError:
            return False

    def _hashes_of(self, folder: Path, recipe: Recipe) -> bytes:
        """A line for each output. A file is read again only if it has been touched."""
        lines = []
        for path in (folder / name for name in recipe.outputs):
            status = path.stat()
            key = (path, status.st_ino, status.st_size, status.st_mtime_ns)
            if key not in self._hashes:
                with path.open("rb") as file:
                    self._hashes[key] = hashlib.file_digest(file, "sha256").hexdigest()
            lines.append(f"{self._hashes[key]}  {path.name}\n")
        return "".join(lines).encode()

    def make(self, recipe: Recipe) -> Path:
        """The folder of the recipe's outputs, built first if need be."""
        entry = self.entry(recipe)
        if not self.has(recipe):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._make_needs(recipe)
            # The step includes the wait for another run that is building the same.
            step = self.progress.step(recipe.name, recipe.tool)
            with step, writing_to(self._folder), self._lock(recipe):
                if not self.has(recipe):
                    self._build(recipe, entry)
        return entry

    def _lock(self, recipe: Recipe) -> FileLock:
        return FileLock(self.entry(recipe).with_suffix(".lock"))

    def _make_needs(self, recipe: Recipe) -> None:
        """Starts with what nobody else is building, so that no core waits while there is work."""
        pending = list(recipe.needs)
        while pending:
            free = next((need for need in pending if not self._is_busy(need)), pending[0])
            self.make(free)
            pending.remove(free)

    def _is_busy(self, recipe: Recipe) -> bool:
        if self.has(recipe):
            return False
        try:
            with self._lock(recipe).acquire(blocking=False):
                return any(self._is_busy(need) for need in recipe.needs)
        except TimeoutError:
            return True

    def _build(self, recipe: Recipe, entry: Path) -> None:
        work, done = entry.with_suffix(".work"), entry.with_suffix(".done")
        for leftover in (work, done, entry):
            shutil.rmtree(leftover, ignore_errors=True)
        try:
            self._stage(recipe, work)
            completed = self.toolchain.run(recipe.commands, work)
            if completed.status and _NO_SPACE in completed.output:  # Never the game's fault.
                raise MachineError(
                    f"could not build in {self._folder}: {_NO_SPACE}; see GAMEFUZZ_CACHE"
                )
            missing = [name for name in recipe.outputs if not (work / name).is_file()]
            if completed.status or missing:
                cause = f"exit status {completed.status}; not written: {', '.join(missing)}"
                raise RecipeError(recipe.name, completed.output or cause)
            done.mkdir()
            for name in recipe.outputs:
                (work / name).rename(done / name)
            (done / _HASHES).write_bytes(self._hashes_of(done, recipe))
            done.rename(entry)
        finally:
            shutil.rmtree(work, ignore_errors=True)

    def _stage(self, recipe: Recipe, work: Path) -> None:
        work.mkdir()
        for name, content in recipe.files.items():
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            (work / name).write_bytes(content)
        for need in recipe.needs:
            for name in need.outputs:
                try:
                    os.link(self.entry(need) / name, work / name)
                except OSError:  # Some file systems have no hard links.
                    shutil.copy2(self.entry(need) / name, work / name)
