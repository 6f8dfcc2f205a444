"""Names the files of a bundle, and writes and checks their checksums."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from gamefuzz.errors import InputError, quoted
from gamefuzz.storage.versioned import Stored
from gamefuzz.workflows.bundles.pack import files_under

FORMAT = 1
INDEX = "bundle.json"
SUMS = "SHA256SUMS"
CONFIG = "config.yaml"
RESULTS = "results"
REPORT = "report"


class Index(Stored):
    format: int = FORMAT
    name: str
    gamefuzz: str
    """The version that made the bundle, and that it holds a copy of."""


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def inside(folder: Path, relative: str) -> Path:
    """Returns a path that a stored file names, and refuses one that leads out of the folder."""
    path = folder / relative
    plain = relative.isprintable() and ".." not in path.parts[len(folder.parts) :]
    if not (
        plain and path.is_relative_to(folder) and path.resolve().is_relative_to(folder.resolve())
    ):
        raise InputError(f"the results name the file {quoted(relative)}, outside their folder")
    return path


def _sums(folder: Path) -> dict[str, str]:
    return {name: file_hash(path) for name, path in files_under(folder).items() if name != SUMS}


def write_sums(folder: Path) -> None:
    """Writes the checksum of every file, in the format of `sha256sum -c`."""
    lines = (f"{digest}  {name}\n" for name, digest in _sums(folder).items())
    (folder / SUMS).write_text("".join(lines), encoding="utf-8")


def check_sums(folder: Path) -> Iterator[str]:
    """Yields a line for each file that differs from the list, is missing, or is not listed."""
    if not (folder / SUMS).is_file():
        yield f"{SUMS} is missing"
        return
    lines = (folder / SUMS).read_text(encoding="utf-8", errors="replace").splitlines()
    listed = {name: digest for digest, _, name in (line.partition("  ") for line in lines)}
    found = _sums(folder)
    for name in sorted(listed.keys() | found.keys()):
        shown = name if name.isprintable() else quoted(name)
        if name not in found:
            yield f"{shown} is missing"
        elif name not in listed:
            yield f"{shown} is not listed in {SUMS}"
        elif found[name] != listed[name]:
            yield f"{shown} does not match its checksum"
