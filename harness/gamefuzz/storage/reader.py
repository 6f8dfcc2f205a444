"""Reads a results folder into a pandas DataFrame."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from gamefuzz.storage.journal import read_rows
from gamefuzz.storage.manifest import Manifest, load_manifest
from gamefuzz.storage.rows import COLUMNS, TrialRow

_DTYPES = {
    **dict.fromkeys(("depth", "trial", "seed"), "int64"),
    **dict.fromkeys(("execs", "moves", "unavailable_picks", "illegal_picks"), "Int64"),
    **dict.fromkeys(("seconds", "wall_seconds", "cpu_seconds", "peak_rss_mb"), "float64"),
}


@dataclass(frozen=True, eq=False)
class Results:
    folder: Path
    manifest: Manifest
    trials: pd.DataFrame
    """One row a trial, sorted by game, variant, engine, depth and trial."""


def trials_frame(rows: Iterable[TrialRow]) -> pd.DataFrame:
    """Counts are nullable integers, times are floats and the rest is text."""
    ordered = sorted(rows, key=lambda row: row.key)
    columns = {name: [getattr(row, name) for row in ordered] for name in COLUMNS}
    columns["outcome"] = [row.outcome.value for row in ordered]
    return pd.DataFrame(
        {
            name: pd.Series(values, dtype=_DTYPES.get(name, "string"))
            for name, values in columns.items()
        }
    )


def load_results(folder: str | os.PathLike[str]) -> Results:
    """Reads a results folder, finished or not, without changing it."""
    path = Path(folder)
    # Rows first: a run describes a row in the manifest before it writes the row.
    load_manifest(path)
    rows = read_rows(path)
    return Results(path, load_manifest(path), trials_frame(rows.values()))
