"""rlc-turbo against the thesis's variants, the baselines and its own ablations.

Prints a Markdown table for each config: the median time to the bug, the trials that found it,
and how many times rlc-turbo's median that is. The goals are in docs/benchmarks.md.
"""

import argparse
import tempfile
from pathlib import Path

from _medians import Median, medians
from _tables import print_table

from gamefuzz.config import load_experiment
from gamefuzz.workflows.benchmark.run import run_experiment

CONFIGS = ("comparison", "deep", "harder", "ablation", "swarm")
REFERENCE = "rlc-turbo"


def cell(median: Median | None, reference: Median | None) -> str:
    if not (median and reference and reference.reached) or median is reference:
        return str(median or "")
    ratio = float(f"{median.seconds / reference.seconds:.2g}")
    return f"{median}, {'' if median.reached else '≥ '}{ratio:,g}x"


def measure(config: str, folder: Path) -> None:
    experiment = load_experiment(config)
    measured = medians(run_experiment(experiment, folder / config))
    bugs = [(entry.game.name, depth) for entry in experiment.games for depth in entry.depths]
    rows = []
    for entry in experiment.variants:
        cells = (
            cell(measured.get((*bug, entry.label)), measured.get((*bug, REFERENCE))) for bug in bugs
        )
        rows.append([entry.label, *cells])
    print_table([config, *(f"{game} {depth}" for game, depth in bugs)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("configs", nargs="*", default=CONFIGS, help=", ".join(CONFIGS))
    parser.add_argument("--out", type=Path, help="keep the results folders here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for config in options.configs:
            measure(config, options.out or Path(scratch))


if __name__ == "__main__":
    main()
