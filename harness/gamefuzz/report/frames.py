"""Gives a report's numbers as DataFrames and its figures as matplotlib objects, for notebooks.

The frames are made from the report's own tables, so they have the columns of its CSV files.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import pandas as pd
from matplotlib.figure import Figure

from gamefuzz.analysis.cells import Metric
from gamefuzz.analysis.progress import times_to
from gamefuzz.analysis.selection import Runs, listed_runs, select
from gamefuzz.analysis.study import Study
from gamefuzz.config.names import look_up
from gamefuzz.errors import InputError
from gamefuzz.files import scratch_folder
from gamefuzz.report.coverage_section import coverage_trials_table, implementation_name
from gamefuzz.report.experiment import campaigns_folder, experiment_page
from gamefuzz.report.figures import keeping_figures
from gamefuzz.report.overall import RANKING_COLUMNS, ranking_table
from gamefuzz.report.result_tables import cell_table, pairwise_table
from gamefuzz.report.strategies import write_strategies_report
from gamefuzz.report.tables import Table, flattened


def _frame(parts: Iterable[tuple[Mapping[str, str | int], Table]]) -> pd.DataFrame:
    """Stacks tables that have the same columns, each behind the values that tell it apart."""
    tables = list(parts)
    keys, first = tables[0]
    rows = [[*own.values(), *row] for own, table in tables for row in table.rows]
    columns, values = flattened(replace(first, columns=[*keys, *first.columns], rows=rows))
    frame = pd.DataFrame(values, columns=columns)
    if frame.empty:
        return frame
    return frame.astype({name: float for name in frame if frame[name].isna().all()})


def _metric(name: str) -> Metric:
    return look_up("metric", name, {metric.value: metric for metric in Metric})


def estimates(results: Runs, *, metric: str = "seconds") -> pd.DataFrame:
    """Returns each cell's found fraction, median and restricted mean, in `seconds` or `execs`."""
    return _frame([({}, cell_table(Study(select(results)), _metric(metric)))])


def pairwise_tests(results: Runs, *, metric: str = "seconds") -> pd.DataFrame:
    """Returns the test and the effect sizes of each pair of variants on each game."""
    study, chosen = Study(select(results)), _metric(metric)
    return _frame(({"game": it}, pairwise_table(study, it, chosen)) for it in study.grid.games)


def ranking(results: Runs, *, by: str = "bugs") -> pd.DataFrame:
    """Returns the average ranks by `bugs`, `hard-bugs` or `coverage`, best first.

    `ranking` numbers the rankings, of which there are several if some variants fit only some
    games. There is no row unless two variants share two games.
    """
    study = Study(select(results))
    kinds = {
        "bugs": lambda: study.bug_rankings,
        "hard-bugs": lambda: study.hard_bug_rankings,
        "coverage": lambda: study.coverage_rankings,
    }
    rows = [
        [number, *row, len(each.targets), each.p, each.critical_difference]
        for number, each in enumerate(look_up("ranking", by, kinds)(), start=1)
        for row in ranking_table(study.grid, each, "", "").rows
    ]
    columns = ["ranking", *RANKING_COLUMNS, "targets", "Friedman p", "critical difference"]
    return _frame([({}, Table("", "", columns, rows))])


def coverage(results: Runs, *, over_time: bool = False) -> pd.DataFrame:
    """Returns each variant's mean edges on each game: at the end, or at each time of its curve."""
    study = Study(select(results))
    grid = study.grid
    if not grid.manifest.config.coverage:
        raise InputError(
            f"{study.results.folder} has no coverage; run its config with `coverage: true`"
        )
    if not over_time:
        return _frame([({}, coverage_trials_table(study))])
    rows = [
        (implementation_name(grid, *key), grid.name(series), *point)
        for key, bands in study.coverage.items()
        for series, band in bands.items()
        for point in zip(times_to(grid.cap), band.mean, band.low, band.high, strict=True)
    ]
    columns = ["game", "variant", "seconds", "mean_edges", "mean_edges_low", "mean_edges_high"]
    return pd.DataFrame(rows, columns=columns)


def figures(results: Runs) -> dict[str, Figure]:
    """Returns each figure of the report, by the name of its files. pyplot knows none of them."""
    runs = listed_runs(results)
    with keeping_figures() as kept:
        if folder := campaigns_folder(runs):
            with scratch_folder() as scratch:
                write_strategies_report(folder, scratch)
        else:
            experiment_page(Study(select(runs)))
    return kept
