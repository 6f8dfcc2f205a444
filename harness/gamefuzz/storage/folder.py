"""Locks an output folder for one writer, and refuses a folder that holds other files."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from gamefuzz.errors import InputError, MachineError
from gamefuzz.files import PARTIAL_SUFFIX
from gamefuzz.storage.journal import JOURNAL
from gamefuzz.storage.manifest import MANIFEST, load_manifest

_LOCK = ".lock"
_HARMLESS = {_LOCK, ".DS_Store", ".gitignore", ".gitkeep", "lost+found"}


def has_manifest(folder: Path, manifest: str, kind: str, others: str = "*") -> bool:
    """Tells whether the folder has this manifest. Without one, no file may match `others`."""
    if (folder / manifest).exists():
        return True
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; give --out a new or empty folder")
    names = {path.name for path in folder.glob(others)} - _HARMLESS - {manifest + PARTIAL_SUFFIX}
    if names:
        raise InputError(
            f"{folder} is not a {kind} folder, and holds other files (such as {min(names)}); "
            "give --out a new or empty folder"
        )
    return False


def holds_results(folder: Path) -> bool:
    """Returns False for a missing or empty folder, and refuses one that holds anything else."""
    holds = has_manifest(folder, MANIFEST, "results")
    if holds and not (folder / JOURNAL).exists():
        load_manifest(folder)  # Other programs write a manifest.json too.
    return holds


def _locked(folder: Path) -> AbstractContextManager[object]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        return FileLock(folder / _LOCK, thread_local=False).acquire(blocking=False)
    except Timeout:
        raise MachineError(
            f"another run is writing to {folder}; wait for it, or choose another folder with --out"
        ) from None


def unused_path(parent: Path, stem: str) -> Path:
    """Returns a path that does not exist yet, with a number after the stem if it needs one."""
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(parent / name for name in names if not (parent / name).exists())


def _move_aside(folder: Path) -> Path:
    aside = unused_path(folder.parent, f"{folder.name}.old-{datetime.now(UTC):%Y%m%d-%H%M%S}")
    try:
        folder.rename(aside)
    except OSError as error:
        raise MachineError(
            f"could not move {folder} aside ({error.strerror}); choose another folder with --out"
        ) from None
    return aside


@contextmanager
def lock_folder(
    folder: Path, *, fresh: bool, holds: Callable[[Path], bool] = holds_results
) -> Iterator[Path | None]:
    """Locks the folder until the block or the process ends. Yields where old results went.

    `holds` says whether the folder has results, and refuses one that has other files.
    """
    folder = folder.resolve()
    holds(folder)
    with ExitStack() as locks:
        locks.enter_context(_locked(folder))
        if not (fresh and holds(folder)):
            yield None
            return
        aside = _move_aside(folder)
        # The old lock moved with its folder, and the library counts it as held under this name.
        locks.close()
        locks.enter_context(_locked(folder))
        yield aside
