"""Copies results/NAME to results/published/NAME, where it is committed.

The copy is the one that a bundle holds: hosts are numbered, and logs and paths stay behind. The
findings, which are thousands of small files, go into one archive.
"""

import argparse
import shutil
from pathlib import Path

from gamefuzz.errors import GamefuzzError
from gamefuzz.files import scratch_folder
from gamefuzz.storage.campaigns import holds_campaigns, load_campaigns
from gamefuzz.workflows.bundles.export import PACKED_FINDINGS, export_results
from gamefuzz.workflows.bundles.pack import pack

PUBLISHED = Path("results/published")


def copy_campaigns(folder: Path, out: Path) -> None:
    load_campaigns(folder)  # Refuses a damaged folder.
    shutil.copytree(folder, out, ignore=shutil.ignore_patterns(".*", "report"))


def publish(name: str) -> Path:
    """What was published before is replaced only once the new copy is whole."""
    folder, out = Path("results", name), PUBLISHED / name
    with scratch_folder() as scratch:
        copy = scratch / name
        (copy_campaigns if holds_campaigns(folder) else export_results)(folder, copy)
        if (findings := copy / "findings").is_dir():
            pack(findings, copy / PACKED_FINDINGS)
            shutil.rmtree(findings)
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(copy, out)
    return out


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", metavar="NAME", help="a folder in results/")
    for name in parser.parse_args().names:
        if name == PUBLISHED.name or not name.replace("-", "_").isidentifier():
            parser.error(f"{name} is not the name of an experiment, such as reproduction")
        try:
            print(publish(name))
        except GamefuzzError as error:
            parser.exit(error.exit_code, f"{error}\n")


if __name__ == "__main__":
    main()
