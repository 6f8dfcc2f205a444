"""The edges that rlc's own fuzzer covers in 10 s, and that rlc-turbo and random play cover in 1 s.

A cell is the median of the trials. The exit code is 1 if rlc-turbo covers less on some game.
"""

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from _tables import print_table

from gamefuzz.analysis.cells import Cell, grid_of
from gamefuzz.analysis.coverage import final_edges
from gamefuzz.errors import GamefuzzError
from gamefuzz.paths import shipped
from gamefuzz.storage.reader import load_results
from gamefuzz.workflows.benchmark.run import run_experiment

STOCK, TURBO, RANDOM = "rlc-stock", "rlc-turbo", "rlc-random"
CAP_SECONDS = {STOCK: 10, TURBO: 1, RANDOM: 1}
TRIALS, SEED = 10, 705


def measure(game: Path, variant: str, folder: Path) -> Cell:
    config = {
        "cap": CAP_SECONDS[variant],
        "trials": TRIALS,
        "seed": SEED,
        "coverage": True,
        "variants": [variant],
        "games": {"game": {"rl": str(game)}},
    }
    summary = run_experiment(config, folder)
    if summary.counts.failed:
        raise SystemExit(f"some trials of {variant} on {game} failed: {summary.counts}")
    (cell,) = grid_of(load_results(folder)).cells.values()
    return cell


def median_edges(cell: Cell) -> float:
    return float(np.median(final_edges(cell)))


def cell_text(cell: Cell) -> str:
    early = np.count_nonzero(cell.stopped | cell.crashed)
    return f"{median_edges(cell):g}{f', {early} ended early' if early else ''}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", type=Path, default=[shipped("games/examples/nim.rl")])
    games: Sequence[Path] = parser.parse_args().games
    with tempfile.TemporaryDirectory() as scratch:
        try:
            measured = {
                game: {it: measure(game, it, Path(scratch, f"{n}-{it}")) for it in CAP_SECONDS}
                for n, game in enumerate(games)
            }
        except GamefuzzError as error:
            parser.exit(error.exit_code, f"{error}\n")
    print_table(
        ["game", *(f"`{variant}`, {cap} s" for variant, cap in CAP_SECONDS.items())],
        ([game, *map(cell_text, cells.values())] for game, cells in measured.items()),
    )
    parser.exit(any(median_edges(it[TURBO]) < median_edges(it[STOCK]) for it in measured.values()))


if __name__ == "__main__":
    main()
