"""Says who wins on each game, by how much and how surely."""

from collections import Counter
from collections.abc import Sequence

from gamefuzz.analysis.baseline import baseline_of
from gamefuzz.analysis.bugs import first_bugs
from gamefuzz.analysis.cells import Grid, Metric, Series
from gamefuzz.analysis.pairwise import Evidence, PairTest, find_pair, ranking
from gamefuzz.analysis.study import Study
from gamefuzz.execution.progress import counted
from gamefuzz.report.layout import a_bug, marked_name
from gamefuzz.report.page import Card
from gamefuzz.report.tables import text_of
from gamefuzz.report.wording import TIMES, bounded, interval, listed, number, p_value
from gamefuzz.storage.rows import Outcome

_WINS = " wins"


def lead_text(grid: Grid, pair: PairTest, metric: Metric) -> str:
    """Says how far and how surely one series is ahead of another, without a full stop."""
    ahead, behind = grid.name(pair.ahead), grid.name(pair.behind)
    if pair.evidence is Evidence.NO_FINDS:
        return f"Neither {ahead} nor {behind} found {a_bug(grid)}"
    doubt = "" if pair.significant else f", {pair.evidence}"
    surely = f"A12 {number(pair.a12)}, {p_value(pair.adjusted_p)}{doubt}"
    if pair.ratio is None:
        return f"{ahead} against {behind}: {surely}; too many trials were capped to give a ratio"
    factor = f"{bounded(pair.ratio.value, pair.ratio.bound)}{TIMES} {interval(pair.ratio)}".strip()
    what = "time" if metric is Metric.SECONDS else "execs"
    partly = pair.ratio_depths < len(pair.depths)
    where = f" at {pair.ratio_depths} of {len(pair.depths)} depths" if partly else ""
    return f"{behind} needs {factor} the median {what} of {ahead}{where} ({surely})"


def _standing(
    study: Study, game: str, metric: Metric
) -> tuple[Series, list[Series], list[PairTest]]:
    """The leader, the series that it does not significantly beat, and the tests to quote."""
    family = study.family(game, metric)
    leader, *others = ranking(list(study.grid.samples(game, metric)), family)
    own = [pair for pair in family if leader in (pair.ahead, pair.behind)]
    met = {other: find_pair(own, leader, other) for other in others}
    unbeaten = [
        o for o, pair in met.items() if not (pair and pair.significant and pair.behind == o)
    ]
    baseline = baseline_of(study.grid, leader, others)
    quoted = dict.fromkeys([*others[:1], *unbeaten[:1], *([baseline] if baseline else [])])
    return leader, unbeaten, [pair for other in quoted if (pair := met[other])]


def _fewest_execs(study: Study, game: str) -> list[str]:
    if len(study.grid.samples(game, Metric.EXECS)) < 2:
        return []
    leader, unbeaten, _ = _standing(study, game, Metric.EXECS)
    name = study.grid.name(leader)
    if not unbeaten:
        return [f"By execs, {name} wins."]
    rivals = listed([study.grid.name(series) for series in unbeaten])
    return [f"By execs, {name} leads, but is not shown to beat {rivals}."]


def _is_found_at_once(study: Study, game: str) -> bool:
    own = (bug for bug in first_bugs(study.grid) if bug.game == game)
    return not study.grid.is_depth_study and all(bug.is_found_at_once for bug in own)


def _edges(study: Study, game: str) -> list[str]:
    return [
        "Mean edges at the end: "
        + "; ".join(
            f"{marked_name(study.grid, series)} {text_of(bands[series].final, whole=True)}"
            for series in sorted(bands, key=lambda it: -bands[it].final.value)
        )
        + "."
        for (name, _), bands in study.coverage.items()
        if name == game
    ]


def tally_card(cards: Sequence[Card]) -> Card:
    """Sums up the answers of many games."""
    statements = Counter(card.statement.rstrip(".") for card in cards)
    grounds = [f"{it}: {counted(count, 'game')}." for it, count in statements.most_common()]
    won = sum(count for it, count in statements.items() if it.endswith(_WINS))
    return Card("Game by game", f"{won:,} of {len(cards):,} have a clear winner.", grounds)


def answer(study: Study, game: str) -> Card:
    """A series wins only if it is significantly sooner than every other one."""
    grid = study.grid
    cells = [cell for by_depth in grid.games[game].values() for cell in by_depth.values()]
    finds, trials = sum(cell.finds for cell in cells), sum(cell.trials for cell in cells)
    crashes = sum(cell.outcomes[Outcome.OTHER_CRASH] for cell in cells)
    notes = [f"{counted(crashes, 'trial')} ended in another crash."] if crashes else []
    timed = grid.samples(game, Metric.SECONDS)
    if absent := [grid.name(series) for series in grid.games[game] if series not in timed]:
        notes.append(f"No timed trial of {listed(absent)}.")
    notes += _edges(study, game)
    bug = a_bug(grid, game)
    share = f"{finds:,} of {counted(trials, 'trial')}"
    tally = f"{bug.capitalize()} was found in {share}, within {grid.cap:g} s."
    if not trials:
        return Card(game, "No trial has finished.")
    if not finds:
        return Card(game, f"No variant found {bug}.", [tally, *notes])
    if len(timed) < 2:
        return Card(game, "There is no second variant to compare with.", [tally, *notes])
    leader, unbeaten, quoted = _standing(study, game, Metric.SECONDS)
    grounds = [f"{lead_text(grid, pair, Metric.SECONDS)}." for pair in quoted]
    if unbeaten and _is_found_at_once(study, game):
        statement, grounds = "Found at once by every variant.", [tally]
    elif unbeaten:
        statement = "No clear winner."
        rivals = listed([grid.name(series) for series in unbeaten])
        grounds.insert(0, f"{grid.name(leader)} leads, but is not shown to beat {rivals}.")
    else:
        statement = f"{grid.name(leader)}{_WINS}."
        if len(timed) > 2:
            grounds.insert(0, f"It finds {bug} sooner than each of the other {len(timed) - 1}.")
    return Card(game, statement, [*grounds, *_fewest_execs(study, game), *notes])
