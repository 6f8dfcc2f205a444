"""Regroups the tables of bugs and of coverage into arrays, by cell and trial."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from gamefuzz.analysis.survival import Floats
from gamefuzz.storage.reader import Results
from gamefuzz.storage.rows import TrialKey

BUG_MEASURES = ("seconds", "execs", "reached_seconds", "reached_execs")
CURVE_MEASURES = ("seconds", "execs", "edges")


def _by_trial(table: pd.DataFrame) -> dict[Any, Any]:
    return table.groupby(list(TrialKey._fields), sort=False).indices if len(table) else {}


class Events:
    """What happened within each trial of a results folder."""

    def __init__(self, results: Results) -> None:
        bugs, coverage = results.bugs, results.coverage
        self._bug_rows, self._curve_rows = _by_trial(bugs), _by_trial(coverage)
        self._names = bugs["bug"].tolist()
        self._times = bugs[list(BUG_MEASURES)].to_numpy(dtype=float, na_value=np.nan)
        self._points = coverage[list(CURVE_MEASURES)].to_numpy(dtype=float, na_value=np.nan)
        self._has_curves = results.manifest.config.coverage

    def bugs(self, trials: Sequence[TrialKey]) -> dict[str, Floats]:
        """For each bug by name, a row for each of BUG_MEASURES and a column for each trial."""
        bugs: dict[str, Floats] = {}
        for column, trial in enumerate(trials):
            for row in self._bug_rows.get(trial, ()):
                unseen = np.full((len(BUG_MEASURES), len(trials)), np.nan)
                bugs.setdefault(self._names[row], unseen)[:, column] = self._times[row]
        return bugs

    def curves(self, trials: Sequence[TrialKey]) -> tuple[Floats, ...]:
        """For each trial, a row for each of CURVE_MEASURES. An unknown curve has no columns.

        There are no curves if the experiment does not measure coverage.
        """
        rows = (self._curve_rows.get(trial, []) for trial in trials if self._has_curves)
        return tuple(self._points[own].T for own in rows)
