"""Reads a results folder into pandas DataFrames."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from gamefuzz.model.brief import brief
from gamefuzz.storage.journal import read_rows
from gamefuzz.storage.manifest import Manifest, load_manifest
from gamefuzz.storage.rows import Outcome, TrialRow
from gamefuzz.storage.table import BUGS, COVERAGE, TRIALS, Layout, layouts

_DTYPES = {
    **dict.fromkeys(("depth", "trial", "seed", "edges"), "int64"),
    **dict.fromkeys(("observed_execs", "reached_execs"), "Int64"),
    **dict.fromkeys(("observed_seconds", "reached_seconds"), "float64"),
    **dict.fromkeys(("execs", "moves", "unavailable_picks", "illegal_picks"), "Int64"),
    **dict.fromkeys(("seconds", "wall_seconds", "cpu_seconds", "peak_rss_mb"), "float64"),
}


@brief
@dataclass(frozen=True, eq=False)
class Results:
    """The trials of one experiment, with the manifest that says how they were run."""

    folder: Path
    manifest: Manifest
    trials: pd.DataFrame
    """One row a trial, sorted by game, variant, engine, depth and trial."""
    bugs: pd.DataFrame = field(default_factory=lambda: trials_frame([], BUGS))
    """The rows of bugs.csv. There are none if the experiment does not write that table."""
    coverage: pd.DataFrame = field(default_factory=lambda: trials_frame([], COVERAGE))
    """The rows of coverage.csv, likewise."""


def trials_frame(rows: Iterable[TrialRow], layout: Layout = TRIALS) -> pd.DataFrame:
    """One of the tables. Counts are nullable integers, times are floats and the rest is text."""
    lines = list(layout.lines(rows))
    return pd.DataFrame(
        {
            name: pd.Series([_plain(line[at]) for line in lines], dtype=_DTYPES.get(name, "string"))
            for at, name in enumerate(layout.columns)
        }
    )


def _plain(value: object) -> object:
    return value.value if isinstance(value, Outcome) else value


def load_results(folder: str | os.PathLike[str]) -> Results:
    """Reads a results folder, finished or not, without changing it."""
    path = Path(folder)
    # Rows first: a run describes a row in the manifest before it writes the row.
    load_manifest(path)
    rows = read_rows(path).values()
    manifest = load_manifest(path)
    trials, *others = layouts(manifest.config)
    bugs, coverage = (trials_frame(rows if it in others else [], it) for it in (BUGS, COVERAGE))
    return Results(path, manifest, trials_frame(rows, trials), bugs, coverage)
