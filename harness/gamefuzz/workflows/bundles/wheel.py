"""Makes an installable copy of the running gamefuzz, and lists the versions that it runs on.

The wheel is put together here because a build backend needs a checkout and the network.
"""

import base64
import csv
import hashlib
import io
import tomllib
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from gamefuzz.paths import PACKAGE, shipped

_NAME = "gamefuzz"
_WHEEL = b"Wheel-Version: 1.0\nGenerator: gamefuzz\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# The other files in an installed .dist-info describe that installation, paths included.
_METADATA_FILES = ("METADATA", "entry_points.txt", "licenses/LICENSE")


@dataclass(frozen=True)
class Wheel:
    name: str
    """The file name, which installers read."""
    content: bytes


def own_wheel() -> Wheel:
    """Returns a wheel whose bytes are the same from a checkout as from any installation."""
    distribution = metadata.distribution(_NAME)
    stem = f"{_NAME}-{distribution.version}"
    files = dict(sorted(_package_files()))
    for name in _METADATA_FILES:
        if text := distribution.read_text(name):
            files[f"{stem}.dist-info/{name}"] = text.encode()
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL
    record = f"{stem}.dist-info/RECORD"
    files[record] = _record(files, record)
    content = io.BytesIO()
    # Stored, not deflated: the bytes must not depend on the machine's zlib.
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data)
    return Wheel(f"{stem}-py3-none-any.whl", content.getvalue())


def _package_files() -> Iterator[tuple[str, bytes]]:
    yield from _files_under(PACKAGE, _NAME)
    if not (PACKAGE / "shipped").is_dir():
        project = tomllib.loads(shipped("pyproject.toml").read_text(encoding="utf-8"))
        included = project["tool"]["hatch"]["build"]["targets"]["wheel"]["force-include"]
        for source, name in included.items():
            yield from _files_under(shipped(source), name)


def _files_under(path: Path, name: str) -> Iterator[tuple[str, bytes]]:
    if path.is_file():
        yield name, path.read_bytes()
    elif path.is_dir():
        for child in path.iterdir():
            # Caches and editors' hidden files hold absolute paths and user names.
            if child.name != "__pycache__" and not child.name.startswith("."):
                yield from _files_under(child, f"{name}/{child.name}")


def _record(files: dict[str, bytes], own_name: str) -> bytes:
    text = io.StringIO()
    rows = csv.writer(text, lineterminator="\n")
    for name, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=")
        rows.writerow((name, f"sha256={digest.decode()}", len(data)))
    rows.writerow((own_name, "", ""))
    return text.getvalue().encode()


def dependency_pins() -> str:
    """Returns a requirements file that pins what gamefuzz needs to the installed versions."""
    versions: dict[str, str] = {}
    seen: set[tuple[str, str]] = set()
    pending = [(_NAME, "")]
    while pending:
        name, extra = wanted = pending.pop()
        if wanted in seen:
            continue
        seen.add(wanted)
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            continue  # What is not installed had no part in the results.
        versions[name] = distribution.version
        for need in map(Requirement, distribution.requires or ()):
            if need.marker is None or need.marker.evaluate({"extra": extra}):
                pending += [(canonicalize_name(need.name), part) for part in ("", *need.extras)]
    del versions[_NAME]
    return "".join(f"{name}=={version}\n" for name, version in sorted(versions.items()))
