"""The tables of an experiment's estimates, tests and trials."""

from collections import Counter

from gamefuzz.analysis.cells import Cell, CellKey, Grid, Metric
from gamefuzz.analysis.estimates import deepest_found, efficiency, found_fraction
from gamefuzz.analysis.pairwise import Evidence, ranking
from gamefuzz.analysis.study import Study
from gamefuzz.execution.progress import counted
from gamefuzz.model.goals import Until
from gamefuzz.report.layout import a_bug, first_bug, fit_depths
from gamefuzz.report.tables import Entry, Table
from gamefuzz.report.wording import file_stem
from gamefuzz.storage.rows import Outcome

_RATE_COLUMNS = (
    "execs per second",
    "moves per second",
    "moves per exec",
    "unavailable picks %",
    "illegal picks %",
)


def _rates(cells: list[Cell]) -> list[Entry]:
    rates = efficiency(cells)
    speeds = [rates.execs_per_second, rates.moves_per_second, rates.moves_per_exec]
    return [*speeds, 100 * rates.unavailable_share, 100 * rates.illegal_share]


def _remarks(cell: Cell) -> str:
    counts = {
        "crashed otherwise": cell.outcomes[Outcome.OTHER_CRASH],
        "failed": cell.outcomes[Outcome.ERROR],
        "skipped": cell.outcomes[Outcome.SKIPPED],
        "not run yet": cell.pending,
    }
    return ", ".join(f"{count} {what}" for what, count in counts.items() if count)


def _cell_row(study: Study, key: CellKey, metric: Metric) -> list[Entry]:
    cell, estimate = study.grid.cells[key], study.estimates[metric].get(key)
    depth = key.depth if study.grid.has_depth(key.game) else None
    row: list[Entry] = [key.game, study.grid.name(key.series), depth, cell.trials]
    row += [cell.finds, found_fraction(cell.finds, cell.trials)] if cell.trials else [None] * 2
    row += [estimate.median, estimate.mean, estimate.horizon] if estimate else [None] * 3
    row.append(("yes" if estimate.capped else "no") if estimate else None)
    if metric is Metric.EXECS:
        row += _rates([cell])
    return [*row, _remarks(cell)]


def cell_table(study: Study, metric: Metric) -> Table:
    estimated = ["found fraction", f"median {metric}", f"mean {metric}"]
    columns = ["game", "variant", "depth", "trials", "finds", *estimated, "horizon", "capped"]
    columns += _RATE_COLUMNS if metric is Metric.EXECS else ()
    table = Table(
        f"cells-{metric}",
        f"Kaplan-Meier medians of {metric} to {first_bug(study.grid)}, and means restricted to the "
        "horizon, with 95% intervals. A median that was not reached is a lower bound.",
        [*columns, "remarks"],
        [_cell_row(study, key, metric) for key in study.grid.cells],
        estimated=estimated,
    )
    return fit_depths(study.grid, table)


def deepest_table(grid: Grid) -> Table:
    rows: list[list[Entry]] = []
    for game in filter(grid.has_depth, grid.games):
        for series, cells in grid.games[game].items():
            deepest = deepest_found(cells)
            run = max((depth for depth, cell in cells.items() if cell.trials), default=None)
            tally = f"{cells[deepest].finds} of {cells[deepest].trials}" if deepest else None
            remark = "not run" if run is None else "none" if deepest is None else ""
            if deepest is not None and deepest == run:
                remark = "may reach deeper"
            rows.append([game, grid.name(series), deepest, tally, run, remark])
    return Table(
        "deepest",
        f"The deepest bug that each variant found within {grid.cap:g} s in at least half of its "
        "trials.",
        ["game", "variant", "deepest found", "finds there", "deepest run", "remarks"],
        rows,
    )


def pairwise_table(study: Study, game: str, metric: Metric) -> Table:
    grid, family = study.grid, study.family(game, metric)
    order = ranking(list(grid.samples(game, metric)), family)
    place = {series: position for position, series in enumerate(order)}
    rows: list[list[Entry]] = [
        [
            grid.name(pair.ahead),
            grid.name(pair.behind),
            len(pair.depths),
            pair.ratio,
            pair.ratio_depths,
            None if pair.evidence is Evidence.NO_FINDS else pair.a12,
            pair.test.p,
            pair.adjusted_p,
            pair.test.method.value,
            pair.evidence.value,
        ]
        for pair in sorted(family, key=lambda d: (place[d.ahead], place[d.behind]))
    ]
    columns = ["ahead", "behind", "depths", "median ratio", "ratio depths", "A12", "p", "Holm p"]
    table = Table(
        f"{file_stem(game)}-pairs-{metric}",
        f"{game}, {metric} to {first_bug(grid, game)}. Holm's correction covers the "
        f"{counted(len(family), 'test')} of this table.",
        [*columns, "test", "result"],
        rows,
        estimated=["median ratio"],
    )
    return fit_depths(grid, table)


def efficiency_table(study: Study) -> Table:
    grid = study.grid
    rows: list[list[Entry]] = []
    for game, by_series in grid.games.items():
        run = {
            series: {depth: cell for depth, cell in cells.items() if cell.trials}
            for series, cells in by_series.items()
        }
        # Speed falls with depth, so variants are comparable only at the same depths.
        depth_sets = [set(cells) for cells in run.values() if cells]
        common = set.intersection(*depth_sets) if depth_sets else set()
        for series in ranking(list(run), study.family(game, Metric.SECONDS)):
            if cells := [cell for d, cell in run[series].items() if d in common or not common]:
                rows.append([game, grid.name(series), len(cells), *_rates(cells)])
    over = "the depths that all of a game's variants ran" if grid.has_depths else "all trials"
    caption = f"Totals over {over}, with the variants in the order of their ranking by time."
    if grid.manifest.config.until is Until.CAP:
        caption += " Moves and picks are counted only up to a trial's first bug."
    columns = ["game", "variant", "depths", *_RATE_COLUMNS]
    return fit_depths(grid, Table("efficiency", caption, columns, rows))


def accounting_table(grid: Grid) -> Table:
    rows: list[list[Entry]] = []
    for game, by_series in grid.games.items():
        for series, cells in by_series.items():
            outcomes = sum((cell.outcomes for cell in cells.values()), Counter[Outcome]())
            planned = sum(cell.planned for cell in cells.values())
            pending = sum(cell.pending for cell in cells.values())
            rows.append(
                [game, grid.name(series), planned, *(outcomes[o] for o in Outcome), pending]
            )
    return Table(
        "accounting",
        f"Timeouts are censored, and other crashes count as never finding {a_bug(grid)}. Errors "
        "and skipped trials are left out.",
        ["game", "variant", "planned", *(o.replace("_", " ") for o in Outcome), "not run yet"],
        rows,
    )


def trouble_table(study: Study) -> Table:
    trials = study.named_trials
    troubled = trials[trials["outcome"].isin([Outcome.OTHER_CRASH.value, Outcome.ERROR.value])]
    keys = ["game", "variant", "engine", "outcome", "reason"]
    groups = troubled[[*keys, "detail"]].fillna("").groupby(keys, sort=False)["detail"]
    rows: list[list[Entry]] = [
        [*map(str, key), len(details), str(details.iloc[0])[:300]] for key, details in groups
    ]
    caption = "Trials that ended in another crash or an error, with the first message of each kind."
    return Table("trouble", caption, [*keys, "trials", "message"], rows)
