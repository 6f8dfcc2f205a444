"""Makes a bundle from a results folder."""

import os
import platform
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from string import Template

from gamefuzz.config.names import nearest_safe_name
from gamefuzz.errors import InputError
from gamefuzz.files import scratch_folder
from gamefuzz.paths import shipped
from gamefuzz.report.experiment import write_report
from gamefuzz.storage.manifest import Manifest, load_manifest
from gamefuzz.storage.versioned import encode_model
from gamefuzz.workflows.bundles import layout
from gamefuzz.workflows.bundles.export import export_results
from gamefuzz.workflows.bundles.pack import files_under, pack
from gamefuzz.workflows.bundles.restore import config_text
from gamefuzz.workflows.bundles.unpack import LIMITS, MAX_BYTES, MAX_ENTRIES
from gamefuzz.workflows.bundles.wheel import dependency_pins, own_wheel

_HOW_TO = Path(__file__).with_name("how_to.md")
_ARCHIVE_STARTS = (b"", b"\x1f\x8b", b"PK")


@dataclass(frozen=True)
class Bundle:
    path: Path
    sha256: str
    """Of the whole file. Publish it beside the bundle."""


def write_bundle(results: str | os.PathLike[str], out: str | os.PathLike[str]) -> Bundle:
    """Writes a .zip, or under any other name a .tar.gz. The same results give the same bytes."""
    folder, path = Path(results), Path(out)
    name = nearest_safe_name(load_manifest(folder).config.name) or "experiment"
    _check_destination(path)
    with scratch_folder() as scratch:
        top = scratch / name
        manifest = export_results(folder, top / layout.RESULTS)
        write_report(top / layout.RESULTS, top / layout.REPORT)
        for file, content in _top_files(manifest).items():
            (top / file).write_bytes(content)
        layout.write_sums(top)
        sizes = [file.stat().st_size for file in files_under(top).values()]
        if sum(sizes) > MAX_BYTES or len(sizes) > MAX_ENTRIES:
            raise InputError(f"{folder} is too large: {LIMITS}; split the experiment by game")
        path.parent.mkdir(parents=True, exist_ok=True)
        pack(top, path)
    return Bundle(path, layout.file_hash(path))


def _check_destination(path: Path) -> None:
    """Refuses to overwrite anything but an earlier archive, such as a config or results."""
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            if file.read(2) in _ARCHIVE_STARTS:
                return
    raise InputError(f"{path} exists and is not an archive; give --out a name such as my.tar.gz")


def _top_files(manifest: Manifest) -> dict[str, bytes]:
    wheel = own_wheel()
    how_to = Template(_HOW_TO.read_text(encoding="utf-8")).substitute(
        name=manifest.config.name,
        wheel=wheel.name,
        python=".".join(platform.python_version_tuple()[:2]),
        builder=manifest.toolchain.get("builder"),
        clang=manifest.toolchain.get("clang"),
    )
    if packages := manifest.config.packages:
        how_to += (
            f"\nInstall these plug-ins too, which are not in this bundle: {', '.join(packages)}.\n"
        )
    index = layout.Index(name=manifest.config.name, gamefuzz=version("gamefuzz"))
    return {
        layout.INDEX: encode_model(index),
        layout.CONFIG: config_text(manifest.config).encode(),
        "README.md": how_to.encode(),
        "Dockerfile": shipped("Dockerfile").read_bytes(),
        "requirements.txt": dependency_pins().encode(),
        wheel.name: wheel.content,
    }
