"""Taking hold of a results folder: one writer at a time, and never a folder of other files."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from gamefuzz.errors import InputError, MachineError
from gamefuzz.files import PARTIAL_SUFFIX
from gamefuzz.storage.journal import JOURNAL
from gamefuzz.storage.manifest import MANIFEST, load_manifest

_LOCK = ".lock"
_HARMLESS = {_LOCK, MANIFEST + PARTIAL_SUFFIX, ".DS_Store", ".gitignore", ".gitkeep", "lost+found"}


def holds_results(folder: Path) -> bool:
    """False for a missing or empty folder. Refuses one that holds anything else."""
    if not folder.exists():
        return False
    if not folder.is_dir():
        raise InputError(f"{folder} is a file; give --out a new or empty folder")
    names = {path.name for path in folder.iterdir()} - _HARMLESS
    if MANIFEST in names:
        if JOURNAL not in names:  # Other programs write a manifest.json too.
            load_manifest(folder)
        return True
    if names:
        raise InputError(
            f"{folder} is not a results folder, and holds other files (such as {min(names)}); "
            "give --out a new or empty folder"
        )
    return False


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise MachineError(
            f"another run is writing to {folder}; wait for it, or choose another folder with --out"
        ) from None
    try:
        yield
    finally:
        lock.release()


def _move_aside(folder: Path) -> Path:
    stem = f"{folder.name}.old-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    aside = next(path for path in map(folder.with_name, names) if not path.exists())
    try:
        folder.rename(aside)
    except OSError as error:
        raise MachineError(
            f"could not move {folder} aside ({error.strerror}); choose another folder with --out"
        ) from None
    return aside


@contextmanager
def hold_folder(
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
