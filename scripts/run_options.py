"""Prints the options that `make experiments` adds to `gamefuzz run CONFIG`.

The quick experiment takes minutes, so results of it under another profile are moved aside. Any
other experiment is left to `gamefuzz run`, which refuses to resume across profiles.
"""

import sys
from contextlib import suppress
from pathlib import Path

from gamefuzz.config import load_experiment
from gamefuzz.errors import InputError
from gamefuzz.storage.manifest import load_manifest

QUICK = Path("results/quick")


def main() -> None:
    with suppress(InputError):  # There are no results yet, or the run will say what is wrong.
        experiment, stored = load_experiment(sys.argv[1]), load_manifest(QUICK).config
        if experiment.name == QUICK.name and experiment.profile != stored.profile:
            print(
                f"{QUICK} was run {stored.profile} and the config is {experiment.profile}, "
                "so the old results are moved aside.",
                file=sys.stderr,
            )
            print("--fresh")


if __name__ == "__main__":
    main()
