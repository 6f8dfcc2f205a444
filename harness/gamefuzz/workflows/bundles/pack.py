"""Packs a folder as a sealed archive whose bytes depend only on its files' names and contents."""

import gzip
import io
import os
import tarfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import BinaryIO

from gamefuzz.files import PARTIAL_SUFFIX, writing_to
from gamefuzz.workflows.bundles.seal import BLANK, GZIP_HEADER, write_seal

_MODE = 0o644
_TIME = 315_532_800
"""1980, the earliest that zip can state. tar warns about a time of zero."""


def files_under(folder: Path) -> dict[str, Path]:
    """Returns every file below the folder, by its relative path and in sorted order."""
    found = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {name: found[name] for name in sorted(found) if found[name].is_file()}


def pack(folder: Path, out: Path) -> None:
    """Writes a zip file if `out` ends in .zip, else a gzipped tar. It appears only when whole."""
    files = {f"{folder.name}/{name}": path for name, path in files_under(folder).items()}
    partial = out.with_name(f"{out.name}.{os.getpid()}{PARTIAL_SUFFIX}")
    try:
        with writing_to(out), partial.open("w+b") as file:
            (_write_zip if out.suffix.lower() == ".zip" else _write_tar)(files, file)
            write_seal(file)
        partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)


def _write_zip(files: Mapping[str, Path], file: BinaryIO) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        archive.comment = BLANK
        for name, path in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100000 | _MODE) << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)


def _write_tar(files: Mapping[str, Path], file: BinaryIO) -> None:
    # gzip cannot write a comment, so it is given room for one and its header is then replaced.
    header = GZIP_HEADER + BLANK + b"\0"
    file.seek(len(header) - len(GZIP_HEADER))
    with (
        gzip.GzipFile("", "wb", 6, file, mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w", encoding="utf-8") as archive,
    ):
        for name, path in files.items():
            content = path.read_bytes()
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode, entry.mtime = len(content), _MODE, _TIME
            archive.addfile(entry, io.BytesIO(content))
    file.seek(0)
    file.write(header)
