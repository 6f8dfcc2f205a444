"""How long the thesis's targets take to build from an empty cache."""

import argparse
import tempfile
import time
from pathlib import Path

from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.config import load_experiment
from gamefuzz.errors import GamefuzzError
from gamefuzz.execution.cores import core_count
from gamefuzz.workflows.benchmark.building import build_cells

GOAL_SECONDS = 90


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", default="thesis")
    parser.add_argument("--builder", default="host")
    options = parser.parse_args()
    experiment = load_experiment(options.config)
    with tempfile.TemporaryDirectory() as folder, open_toolchain(options.builder) as toolchain:
        began = time.perf_counter()
        cache = BuildCache(toolchain, Path(folder))
        targets = build_cells(cache, experiment.cells(), experiment)
        seconds = time.perf_counter() - began
    for target in targets:
        if isinstance(target, GamefuzzError):
            raise target
    print(
        f"{len(targets)} targets on {core_count()} cores: {seconds:.1f} s "
        f"(goal: 18 on 2 cores in {GOAL_SECONDS} s)"
    )


if __name__ == "__main__":
    main()
