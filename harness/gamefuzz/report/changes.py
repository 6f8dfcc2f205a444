"""Words the results of the regression gate."""

from collections.abc import Sequence

from gamefuzz.analysis.cells import Series
from gamefuzz.analysis.history import Unrecovered
from gamefuzz.analysis.measures import EVERY_MEASURE, Measure
from gamefuzz.analysis.regression import Change, Comparison, Scope
from gamefuzz.config.experiment import DEFAULT_ENGINE
from gamefuzz.execution.progress import counted
from gamefuzz.report.commits import range_text
from gamefuzz.report.wording import TIMES, bounded, number, p_value

_CAUSES = {
    Measure.EXECS: ("more execs: the strategy got worse", "fewer execs"),
    Measure.EXEC_TIME: ("slower execs: the code or the machine got slower", "faster execs"),
    Measure.SECONDS: ("more time to the bug", "less time to the bug"),
    Measure.FINDS: ("fewer finds", "more finds"),
    Measure.CRASHES: ("more crashes", "fewer crashes"),
    Measure.COVERAGE: ("less coverage, or later", "more coverage, or sooner"),
}


def series_name(series: Series) -> str:
    return series.label if series.engine == DEFAULT_ENGINE else f"{series.label} ({series.engine})"


def scope_name(scope: Scope) -> str:
    game = f" on {scope.game}" if scope.game else ""
    depth = f" at depth {scope.depth}" if scope.depth else ""
    return series_name(scope.series) + game + depth + (f", bug {scope.bug}" if scope.bug else "")


def size_of(change: Change) -> str:
    if change.measure is Measure.FINDS:
        return "{} of {} before, {} of {} now".format(*change.finds)
    if change.measure is Measure.CRASHES:
        sound, trials, sound_now, trials_now = change.finds
        return f"{trials - sound} of {trials} before, {trials_now - sound_now} of {trials_now} now"
    if change.bound is None:
        return f"{number(change.ratio)}{TIMES} (capped)"
    return f"{bounded(change.ratio, change.bound)}{TIMES}"


def cause_of(change: Change) -> str:
    if change.measure is Measure.FINDS and not change.finds[2]:
        return "stopped finding the bug"
    worse, better = _CAUSES[change.measure]
    return worse if change.ratio > 1 else better


def distinct_changes(changes: Sequence[Change]) -> list[Change]:
    """The flagged changes, without those that only repeat another.

    A series' own change stands for those of its games, unless a single game shows it. Lost or
    gained finds, and crashes, are told cell by cell.
    """
    flagged = [change for change in changes if change.flagged]

    def is_repeat(change: Change) -> bool:
        scope = change.scope
        alike = [
            other.scope
            for other in flagged
            if (other.scope.series, other.measure) == (scope.series, change.measure)
            and other.scope.bug == scope.bug
            and other.is_regression == change.is_regression
            and other is not change
        ]
        if change.measure.is_tally:
            inner = [each for each in alike if each.game and scope.game in (None, each.game)]
            return scope.depth is None and bool(inner)
        return scope.game is not None and Scope(scope.series) in alike and len(alike) > 1

    return [change for change in flagged if not is_repeat(change)]


def describe(change: Change) -> str:
    evidence = f"{size_of(change)}, {p_value(change.adjusted_p)}"
    if change.edges:
        before, after = (number(edges, whole=True) for edges in change.edges)
        evidence = f"{before} edges before, {after} now; time to the coverage {evidence}"
    return f"{scope_name(change.scope)}: {cause_of(change)} ({evidence})"


def distinct_unrecovered(standing: Sequence[Unrecovered]) -> list[Unrecovered]:
    """Leaves out those that only repeat another of the same run, and puts the newest first."""
    return [
        each
        for run in dict.fromkeys(it.run for it in reversed(standing))
        for change in distinct_changes([it.change for it in standing if it.run is run])
        for each in standing
        if each.change is change
    ]


def unrecovered_text(each: Unrecovered) -> str:
    commits = range_text(each.run.before(each.change).grid.manifest, each.run.grid.manifest)
    return (
        f"{scope_name(each.now.scope)}: {cause_of(each.now)} ({size_of(each.now)}), "
        f"since the run {each.run.name}; commits: {commits}"
    )


def rule_text(threshold: float, measures: Sequence[Measure]) -> str:
    """Returns the words for how large a change must be, and in what, to be flagged."""
    only = "" if tuple(measures) == EVERY_MEASURE else f" in {' or '.join(measures)}"
    return f"past {threshold:g}{TIMES}{only}"


def _row_name(scope: Scope) -> str:
    if scope.game is None:
        return series_name(scope.series)
    return f"  {scope.game}: {scope.bug}" if scope.bug else f"  {scope.game}"


def _ratio_table(comparison: Comparison) -> list[str]:
    tested = {change.measure for change in comparison.changes}
    measures = [Measure.SECONDS, Measure.EXECS, Measure.EXEC_TIME, *tested & {Measure.COVERAGE}]
    measures = [measure for measure in measures if measure in comparison.measures]
    cells: dict[Scope, dict[Measure, str]] = {}
    for change in comparison.changes:
        if change.measure in measures:
            mark = " *" if change.flagged else ""
            cells.setdefault(change.scope, {})[change.measure] = size_of(change) + mark
    rows = [
        [_row_name(scope)] + [cells[scope].get(measure, "") for measure in measures]
        for series in dict.fromkeys(scope.series for scope in cells)
        for scope in cells
        if scope.series == series
    ]
    table = [["new / old", *measures], *rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    return [*lines, ""] if rows else []


def comparison_text(comparison: Comparison) -> str:
    changes = sorted(distinct_changes(comparison.changes), key=lambda change: change.is_regression)
    lines = [f"{'REGRESSION' if c.is_regression else 'Improved'}: {describe(c)}" for c in changes]
    rule = (
        f"significant after Holm's correction over {counted(len(comparison.changes), 'test')} "
        f"and {rule_text(comparison.threshold, comparison.measures)}"
    )
    verdict = f"* {rule}." if comparison.regressed else f"No regression that is {rule}."
    return "\n".join([*_ratio_table(comparison), *lines, verdict])
