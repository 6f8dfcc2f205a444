"""Copies results/NAME to results/published/NAME, where it is committed.

The copy is the one that a bundle holds: hosts are numbered, and logs and paths stay behind. The
findings and the drivers, which are thousands of small files, go into archives. The CSV tables,
which repeat the journal, are compressed.
"""

import argparse
import gzip
import shutil
from pathlib import Path

from gamefuzz.errors import GamefuzzError
from gamefuzz.files import scratch_folder
from gamefuzz.storage.campaigns import holds_campaigns, load_campaigns
from gamefuzz.workflows.bundles.export import PACKED, export_results
from gamefuzz.workflows.bundles.pack import pack

PUBLISHED = Path("results/published")


def copy_campaigns(folder: Path, out: Path) -> None:
    load_campaigns(folder)  # Refuses a damaged folder.
    shutil.copytree(folder, out, ignore=shutil.ignore_patterns(".*", "report"))


def compact(folder: Path) -> None:
    for name, archive in PACKED.items():
        if (folder / name).is_dir():
            pack(folder / name, folder / archive)
            shutil.rmtree(folder / name)
    for table in folder.glob("*.csv"):
        table.with_suffix(".csv.gz").write_bytes(gzip.compress(table.read_bytes(), mtime=0))
        table.unlink()


def publish(name: str, *, findings: bool = True) -> Path:
    """What was published before is replaced only once the new copy is whole."""
    folder, out = Path("results", name), PUBLISHED / name
    with scratch_folder() as scratch:
        copy = scratch / name
        (copy_campaigns if holds_campaigns(folder) else export_results)(folder, copy)
        if not findings:
            shutil.rmtree(copy / "findings", ignore_errors=True)
        compact(copy)
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(copy, out)
    return out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", metavar="NAME", help="a folder in results/")
    parser.add_argument(
        "--no-findings", action="store_true", help="smaller, but the copy cannot be bundled"
    )
    options = parser.parse_args()
    for name in options.names:
        if name == PUBLISHED.name or not name.replace("-", "_").isidentifier():
            parser.error(f"{name} is not the name of an experiment, such as reproduction")
        try:
            print(publish(name, findings=not options.no_findings))
        except GamefuzzError as error:
            parser.exit(error.exit_code, f"{error}\n")


if __name__ == "__main__":
    main()
