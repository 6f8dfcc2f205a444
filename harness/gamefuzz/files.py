"""Decodes text files, and writes files so that a crash never leaves half of one."""

import errno
import logging
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PARTIAL_SUFFIX = ".partial"
DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns of every empty file.


def decode_text(content: bytes) -> str:
    """Returns the text of a file that a person saved as UTF-8, UTF-16 or Windows-1252."""
    from bs4 import UnicodeDammit  # Imported late, since a trial's process never needs it.

    return UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """A failed write names no file, so a user could not tell which disk is full."""
    try:
        yield
    except OSError as error:
        if error.errno in DISK_FULL and error.filename is None:
            error.filename = str(path)
        raise


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with (
        tempfile.TemporaryDirectory(prefix="gamefuzz-", ignore_cleanup_errors=True) as name,
        writing_to(Path(name).parent),
    ):
        yield Path(name)


def replace_file(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Afterwards the file is either as it was or whole. `durable` covers a power cut too."""
    partial = path.with_name(path.name + PARTIAL_SUFFIX)
    try:
        with partial.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error
