"""Rewrites the tables of the README and the docs from the rows in results/published.

A table stands between the lines `<!-- table: NAME -->` and `<!-- end -->`.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from statistics import geometric_mean

from gamefuzz.analysis.becker import Payoff
from gamefuzz.analysis.becker.claims import paper_table
from gamefuzz.analysis.becker.games import strategy_payoffs
from gamefuzz.analysis.cells import Cell, Grid, Metric
from gamefuzz.analysis.effects import median_ratio
from gamefuzz.analysis.equilibrium import solve_measured
from gamefuzz.analysis.estimates import efficiency
from gamefuzz.analysis.pairwise import find_pair, pair_tests, ranking
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.survival import RESOLUTION_SECONDS, Sample, point_median
from gamefuzz.analysis.thesis.agreement import (
    SharedPoint,
    plain_means,
    shared_points,
    uncapped_execs,
)
from gamefuzz.analysis.thesis.claims import Verdict, judge_claims
from gamefuzz.model.profiles import Difference
from gamefuzz.paths import shipped
from gamefuzz.report import overview
from gamefuzz.report.equilibrium_text import figure, mix_text
from gamefuzz.report.strategy_programs import claims_table, program_table
from gamefuzz.report.strategy_tables import payoff_table
from gamefuzz.report.tables import Table, text_of
from gamefuzz.report.thesis.claims import statement
from gamefuzz.report.thesis.figures import share_table
from gamefuzz.report.wording import TIMES, bounded, number
from gamefuzz.storage.campaigns import load_campaigns
from gamefuzz.storage.journal import read_rows
from gamefuzz.storage.reader import load_results
from gamefuzz.storage.rows import Outcome
from gamefuzz.variants import THESIS_VARIANTS
from gamefuzz.workflows.benchmark.dispatch import was_starved

Rows = Iterator[list[str]]
"""The first is the header."""

PUBLISHED = shipped("results/published")
PAGES = ("README.md", "docs/results.md", "docs/sip.md", "docs/explore.md")
EXPERIMENTS = ("as-published", "differences", "reproduction", "no-ramp", "aflpp")
_BY_PROFILE = {"as published": "as-published", "as described": "reproduction"}
_TABLE = re.compile(r"(?ms)^(<!-- table: (\w+) -->\n).*?^(<!-- end -->)")
_SIX = [variant.name for variant in THESIS_VARIANTS]
_BOUNDED = ("rlc-full", "rlc-no-fsm", "os-whitebox")


@cache
def study(name: str) -> Study:
    return Study(load_results(PUBLISHED / name))


def cells_of(grid: Grid, game: str, label: str) -> Mapping[int, Cell]:
    """By depth. Each published experiment has one engine."""
    (cells,) = (cells for series, cells in grid.games[game].items() if series.label == label)
    return cells


def median_of(sample: Sample) -> str:
    median = point_median(sample)
    return bounded(median.value, median.bound)


def reach(grid: Grid, game: str, label: str, cap: float) -> str:
    """An entry of the report's variant-by-game table, with the deepest bug found in bold."""
    return re.sub(r"^(.*?) in ", r"**\1** in ", overview.reach(cells_of(grid, game, label), cap))


def deepest_run_by_all(series: Iterable[Mapping[int, Cell]]) -> int:
    ran = ({depth for depth, cell in cells.items() if cell.trials} for cells in series)
    return max(set.intersection(*ran))


def _reaches(name: str) -> Rows:
    grid = study(name).grid
    yield ["variant", *grid.games]
    for label, _ in grid.series:
        yield [label, *(reach(grid, game, label, grid.cap) for game in grid.games)]


def published() -> Rows:
    return _reaches("as-published")


def described() -> Rows:
    return _reaches("reproduction")


@cache
def thesis_points(name: str) -> list[SharedPoint]:
    return shared_points(plain_means(study(name).grid))


def agreement() -> Rows:
    tables = [share_table(thesis_points(name)) for name in _BY_PROFILE.values()]
    yield ["points within a factor of 2", *_BY_PROFILE]
    for rows in zip(*(table.rows for table in tables), strict=True):
        shares = (f"{within} of {shared} ({text_of(share)}%)" for _, shared, within, share in rows)
        yield [str(rows[0][0]), *shares]


def _in_order(name: str, metric: Metric) -> str:
    """Of the pairs of variants that the thesis tells apart at one depth, those ordered alike."""
    points = [it for it in thesis_points(name) if it.ours.metric is metric]
    alike = [
        (one.theirs - other.theirs) * (one.ours.value - other.ours.value) > 0
        for one, other in itertools.combinations(points, 2)
        if (one.ours.game, one.ours.depth) == (other.ours.game, other.ours.depth)
        and one.theirs != other.theirs
    ]
    return f"{sum(alike)} of {len(alike)}"


def order() -> Rows:
    yield ["pairs of variants at one depth, in the thesis's order", *_BY_PROFILE]
    for metric in (Metric.EXECS, Metric.SECONDS):
        yield [f"by {metric}", *(_in_order(name, metric) for name in _BY_PROFILE.values())]


def outliers() -> Rows:
    yield ["game and depth", "variant", "finds", "our mean execs", "the thesis's", "ratio"]
    for point in uncapped_execs(thesis_points("as-published")):
        if not point.agrees:
            ours = point.ours
            figures = map(number, (ours.value, point.theirs, point.ratio))
            yield [
                f"{ours.game} {ours.depth}",
                ours.variant,
                f"{ours.finds}/{ours.trials}",
                *figures,
            ]


def verdicts() -> Rows:
    yield ["claims", "profile", *Verdict]
    for title, chapter in (("section 5.3", "5"), ("chapter 6", "6")):
        for profile, name in _BY_PROFILE.items():
            given = [
                it.verdict for it in judge_claims(study(name)) if it.claim.section[0] == chapter
            ]
            yield [title, profile, *(str(given.count(verdict)) for verdict in Verdict)]


def _change(before: Mapping[int, Cell], after: Mapping[int, Cell]) -> str:
    """The ratios of the medians, at the deepest depth where either side reached its own."""
    for depth in sorted((d for d in before if before[d].trials and after[d].trials), reverse=True):
        execs, seconds = (
            median_ratio([(before[depth].samples[metric], after[depth].samples[metric])])[0]
            for metric in (Metric.EXECS, Metric.SECONDS)
        )
        if execs and seconds:
            both = (bounded(float(f"{it.value:.2g}"), it.bound) for it in (execs, seconds))
            return f"{depth}: {', '.join(ratio + TIMES for ratio in both)}"
    return "both capped"


def differences() -> Rows:
    grid = study("differences").grid
    config, games = grid.manifest.config, list(study("as-published").grid.games)
    yield ["switched off", "variant", *games]
    for difference in Difference:
        for label, entry in config.variants.items():
            switched = dict(config.switches_of(label))
            if difference in switched:
                sides = [(game, label) for game in games]
            elif difference is Difference.PUBLISHED_GAMES and not switched:
                sides = [(f"{game}-described", label) for game in games]
            else:
                continue
            changes = (
                _change(cells_of(grid, game, entry.variant), cells_of(grid, *side))
                for game, side in zip(games, sides, strict=True)
            )
            yield [f"`{difference}`", entry.variant, *changes]


def runs() -> Rows:
    outcomes = (Outcome.FOUND, Outcome.TIMEOUT, Outcome.OTHER_CRASH, Outcome.ERROR, Outcome.SKIPPED)
    yield ["experiment", "cap", "planned", *outcomes, "starved", "core-minutes"]
    for name in EXPERIMENTS:
        grid, trials = study(name).grid, study(name).results.trials
        counts = [grid.manifest.config.trial_count, *(sum(trials.outcome == o) for o in outcomes)]
        counts.append(sum(map(was_starved, read_rows(PUBLISHED / name).values())))
        yield [
            f"[{name}](../report/published/{name}/summary.md)",
            f"{grid.cap:g} s",
            *(f"{count:,}" for count in counts),
            number(trials.wall_seconds.sum() / 60),
        ]


def claims() -> Rows:
    yield ["section", "game", "claim", *_BY_PROFILE]
    for both in zip(*(judge_claims(study(name)) for name in _BY_PROFILE.values()), strict=True):
        claim = both[0].claim
        yield [
            claim.section,
            claim.game,
            statement(study("as-published").grid, claim),
            *(it.verdict for it in both),
        ]


def costs() -> Rows:
    grid = study("reproduction").grid
    yield ["game and depth", "variant", "median execs", "execs a second", "wasted picks"]
    for game in grid.games:
        by_label = {label: cells_of(grid, game, label) for label in _SIX}
        depth = deepest_run_by_all(by_label.values())
        for label, cells in by_label.items():
            rates = efficiency([cells[depth]])
            wasted = rates.unavailable_share + rates.illegal_share
            execs = median_of(cells[depth].samples[Metric.EXECS])
            yield [f"{game} {depth}", label, execs, number(rates.execs_per_second), f"{wasted:.0%}"]


def ramp() -> Rows:
    ramped, flat = study("reproduction").grid, study("no-ramp").grid
    yield ["game and depth", "variant", "execs, ramp", "execs, no ramp", "s, ramp", "s, no ramp"]
    for game in flat.games:
        for label in _BOUNDED:
            both = [cells_of(grid, game, label) for grid in (ramped, flat)]
            depth = deepest_run_by_all(both)
            metrics = (Metric.EXECS, Metric.SECONDS)
            medians = (median_of(each[depth].samples[m]) for m in metrics for each in both)
            yield [f"{game} {depth}", label, *medians]


def engines() -> Rows:
    libfuzzer, aflpp = study("reproduction").grid, study("aflpp").grid
    yield ["variant", *(f"{game}, {e}" for game in aflpp.games for e in ("libFuzzer", "AFL++"))]
    for label, _ in aflpp.series:
        places = ((grid, game) for game in aflpp.games for grid in (libfuzzer, aflpp))
        yield [label, *(reach(grid, game, label, aflpp.cap) for grid, game in places)]


def _order(grid: Grid, game: str, cap: float) -> str:
    """The six, fastest first. Those that found nothing are named apart, in no order."""
    samples = {
        series: {depth: sample.censored_at(cap) for depth, sample in by_depth.items()}
        for series, by_depth in grid.samples(game, Metric.SECONDS).items()
        if series.label in _SIX
    }
    family = pair_tests(samples)
    finders = [it for it in samples if any(sample.found.any() for sample in samples[it].values())]
    ranked = [series for series in ranking(list(samples), family) if series in finders]
    text = ranked[0].label
    for ahead, behind in itertools.pairwise(ranked):
        pair = find_pair(family, ahead, behind)
        is_shown = pair and pair.significant and pair.ahead == ahead
        text += f" {'>' if is_shown else '≈'} {behind.label}"
    idle = [series.label for series in samples if series not in finders]
    return f"{text}; no find: {', '.join(idle)}" if idle else text


def rankings() -> Rows:
    libfuzzer, aflpp = study("reproduction").grid, study("aflpp").grid
    yield ["game", "libFuzzer", "AFL++"]
    for game in aflpp.games:
        yield [game, *(_order(grid, game, aflpp.cap) for grid in (libfuzzer, aflpp))]


def ablation() -> Rows:
    """Each variant against the first. A median that was not reached counts as the cap."""
    grid = study("explore-ablation").grid
    whole, *others = (label for label, _ in grid.series)

    def cell_of(game: str, label: str) -> Cell:
        (cell,) = cells_of(grid, game, label).values()
        return cell

    def seconds(game: str, label: str) -> float:
        sample = cell_of(game, label).samples[Metric.SECONDS]
        return point_median(sample.at_least(RESOLUTION_SECONDS)).value

    yield ["variant", "finds", "time", "its worst game", "time there", "finds there"]
    for label in (whole, *others):
        cells = {game: cell_of(game, label) for game in grid.games}
        finds = (
            f"{sum(it.finds for it in cells.values())}/{sum(it.trials for it in cells.values())}"
        )
        ratios = {game: seconds(game, label) / seconds(game, whole) for game in cells}
        # A game whose median was not reached is worse than any ratio.
        _, _, game = min((2 * cells[it].finds >= cells[it].trials, -ratios[it], it) for it in cells)
        mean, most = (
            number(float(f"{it:.2g}")) + TIMES
            for it in (geometric_mean(ratios.values()), ratios[game])
        )
        worst = [game, most, f"{cells[game].finds}/{cells[game].trials}"]
        yield [f"`{label}`", finds, mean, *([""] * len(worst) if label == whole else worst)]


def openspiel_ablation() -> Rows:
    return _reaches("os-explore-ablation")


def strategies(name: str = "strategies") -> Rows:
    campaigns = load_campaigns(PUBLISHED / name)
    yield ["payoff", "equilibrium", "value", "best single strategy"]
    for kind in Payoff:
        if solution := solve_measured(strategy_payoffs(campaigns, kind)):
            found = solution.equilibrium
            single = f"{found.best_single}, {figure(found.best_single_value)}"
            yield [kind, mix_text(found.fuzzer), figure(found.value), single]


def sip_equilibria() -> Rows:
    return strategies("sip")


def rows_of(table: Table) -> Rows:
    yield [title[0].lower() + title[1:] for title in table.columns]
    yield from ([text_of(entry) for entry in row] for row in table.rows)


def sip_programs() -> Rows:
    return rows_of(program_table(load_campaigns(PUBLISHED / "sip")))


def sip_claims() -> Rows:
    return rows_of(claims_table(load_campaigns(PUBLISHED / "sip")))


def sip_crashes() -> Rows:
    bugs = load_campaigns(PUBLISHED / "sip").distinct_bugs
    yield ["phone", "failure", "campaigns", "a finding"]
    for bug in sorted(bugs, key=lambda it: (it.game, it.message)):
        yield [bug.game, bug.message, str(len(bug.campaigns)), f"`{bug.finding}`"]


def sip_payoffs() -> Rows:
    campaigns = load_campaigns(PUBLISHED / "sip")
    columns: dict[str, list[str]] = {}
    for kind in (Payoff.ENTROPY, Payoff.POWER):
        names, *rows = rows_of(payoff_table(campaigns, kind))
        for at, name in enumerate(names[1:], start=1):
            columns[f"{kind}: {name}"] = [row[at] for row in rows]
        columns[f"{kind}: their Linphone"] = [f"{it:.2f}" for it in paper_table(kind).payoffs[:, 0]]
    yield ["strategy", *columns]
    yield from map(list, zip(campaigns.manifest.strategies, *columns.values(), strict=True))


TABLES: dict[str, Callable[[], Rows]] = {
    table.__name__: table
    for table in (
        agreement,
        order,
        outliers,
        verdicts,
        claims,
        published,
        described,
        differences,
        costs,
        ramp,
        engines,
        rankings,
        ablation,
        openspiel_ablation,
        strategies,
        sip_programs,
        sip_payoffs,
        sip_equilibria,
        sip_claims,
        sip_crashes,
        runs,
    )
}


def markdown(name: str) -> str:
    header, *rows = TABLES[name]()
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def refreshed(text: str) -> str:
    return _TABLE.sub(lambda table: table[1] + markdown(table[2]) + table[3], text)


def main() -> None:
    for page in map(shipped, PAGES):
        page.write_text(refreshed(page.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    main()
