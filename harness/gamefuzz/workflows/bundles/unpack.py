"""Unpacks an untrusted archive, allowing only plain files inside one folder, up to a set size."""

import gzip
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, BinaryIO

from gamefuzz.errors import InputError, quoted
from gamefuzz.files import DISK_FULL
from gamefuzz.workflows.bundles.seal import GZIP_HEADER

MAX_BYTES = 2 * 1024**3
MAX_ENTRIES = 500_000
LIMITS = f"a bundle holds at most {MAX_BYTES // 1024**3} GB in {MAX_ENTRIES:,} files"

_CHUNK = 2**16
_LONGEST_READ = 2**20
_MAX_PARTS = 40
# What the standard library raises for a damaged archive.
_DAMAGE = (
    *(tarfile.TarError, zipfile.BadZipFile, zlib.error),
    *(OSError, EOFError, ValueError, RuntimeError, OverflowError),
)


@dataclass(frozen=True)
class _Entry:
    name: str
    size: int
    is_folder: bool
    is_file: bool
    open: Callable[[], IO[bytes] | None]


class _ShortReads(gzip.GzipFile):
    """tarfile reads an extended header whole, whatever size it claims."""

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= _LONGEST_READ or self.tell() > 2 * MAX_BYTES:
            raise InputError(f"its headers expand past any real size, and {LIMITS}")
        return super().read(size)


def _tar_entries(file: BinaryIO) -> Generator[_Entry, None, None]:
    with (
        _ShortReads(fileobj=file, mode="rb") as stream,
        tarfile.open(fileobj=stream, mode="r:", encoding="utf-8") as archive,
    ):
        for member in archive:
            plain = member.isreg() and not member.issparse()
            content = partial(archive.extractfile, member)
            yield _Entry(member.name, member.size, member.isdir(), plain, content)
        # Only at its very end does gzip check its own sum.
        while stream.read(_CHUNK):
            pass


def _zip_entries(file: BinaryIO) -> Generator[_Entry, None, None]:
    with zipfile.ZipFile(file) as archive:
        for member in archive.infolist():
            # zipfile bounds what it expands at a time only for these two methods.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile(f"unknown compression of {quoted(member.filename)}")
            plain = stat.S_IFMT(member.external_attr >> 16) in (0, stat.S_IFREG)
            name, content = member.filename, partial(archive.open, member)
            yield _Entry(name, member.file_size, name.endswith("/"), plain, content)


def _entries(file: BinaryIO) -> Generator[_Entry, None, None]:
    file.seek(0)
    start = file.read(2)
    file.seek(0)
    if start not in (GZIP_HEADER[:2], b"PK"):
        raise InputError("it is damaged or is not a bundle, which is a .tar.gz or .zip archive")
    return _zip_entries(file) if start == b"PK" else _tar_entries(file)


def _checked(entries: Iterator[_Entry]) -> Iterator[_Entry]:
    """Yields the files, and refuses the archive at the first entry that is unsafe to write."""
    total = 0
    for count, entry in enumerate(entries, start=1):
        name, path = quoted(entry.name), PurePosixPath(entry.name.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts:
            raise InputError(f"the entry {name} would escape the bundle's folder")
        if not (entry.is_file or entry.is_folder):
            raise InputError(f"the entry {name} is a link or a device, not a plain file")
        if len(path.parts) > _MAX_PARTS:
            raise InputError(f"the entry {name} is more than {_MAX_PARTS} folders deep")
        total += abs(entry.size)
        if total > MAX_BYTES or count > MAX_ENTRIES:
            raise InputError(f"it expands past the limit at the entry {name}: {LIMITS}")
        if not entry.is_folder:
            yield entry


def _extract(entry: _Entry, into: Path) -> None:
    path = into / entry.name
    if path.exists():
        raise InputError(f"the entry {quoted(entry.name)} appears twice")
    path.parent.mkdir(parents=True, exist_ok=True)
    content = entry.open()
    assert content is not None, "a plain file has content"
    with content, path.open("xb") as file:
        while chunk := content.read(_CHUNK):
            file.write(chunk)


def unpack(file: BinaryIO, into: Path) -> Path:
    """Returns the archive's one top folder. Raises InputError with the cause of a refusal."""
    try:
        with closing(_entries(file)) as entries:
            for entry in _checked(entries):
                _extract(entry, into)
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.errno in DISK_FULL:
            raise
        raise InputError(f"it is damaged or cut short ({error}); get another copy") from None
    tops = list(into.iterdir())
    if len(tops) != 1 or not tops[0].is_dir():
        raise InputError("it is damaged or is not a bundle, whose files are all in one folder")
    return tops[0]
