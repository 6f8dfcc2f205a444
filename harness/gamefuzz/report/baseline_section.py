"""Makes the section that sets each variant's time beside that of random play."""

from collections import Counter

from gamefuzz.analysis.baseline import baseline_of
from gamefuzz.analysis.cells import Metric, Series
from gamefuzz.analysis.effects import median_ratio
from gamefuzz.analysis.pairwise import PairTest, find_pair
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.survival import RESOLUTION_SECONDS
from gamefuzz.report.layout import by_game, first_bug
from gamefuzz.report.page import Section, Text
from gamefuzz.report.tables import Entry, Table

_FASTER, _SLOWER = "faster", "slower"


def _result(series: Series, pair: PairTest) -> str:
    if not pair.significant:
        return pair.evidence.value
    return _FASTER if pair.ahead == series else _SLOWER


def baseline_section(study: Study) -> Section | None:
    """Returns None unless random play and another series share a game."""
    grid = study.grid
    rows: list[list[Entry]] = []
    results: dict[Series, Counter[str]] = {}
    for game in grid.games:
        samples = study.tested_samples(game, Metric.SECONDS)
        family = study.family(game, Metric.SECONDS)
        for series, own in samples.items():
            baseline = baseline_of(grid, series, samples)
            if baseline is None or not (pair := find_pair(family, series, baseline)):
                continue
            ratio, _ = median_ratio([(own[it], samples[baseline][it]) for it in pair.depths])
            result = _result(series, pair)
            rows.append([game, *map(grid.name, (series, baseline)), ratio, pair.adjusted_p, result])
            results.setdefault(series, Counter())[result] += 1
    if not rows:
        return None
    totals: list[list[Entry]] = [
        [grid.name(series), it[_FASTER], it.total() - it[_FASTER] - it[_SLOWER], it[_SLOWER]]
        for series, it in results.items()
    ]
    text = Text(
        "Random play learns nothing from one game to the next, so a variant that takes as long to "
        f"{first_bug(grid)} has gained nothing by its search. The tests are the pairwise ones."
    )
    summary = Table(
        "baseline-totals",
        "The number of games on which each variant is significantly faster or slower.",
        ["variant", _FASTER, "not shown to differ", _SLOWER],
        totals,
    )
    floor = f" A find counts as at least {RESOLUTION_SECONDS:g} s." * (not grid.is_depth_study)
    table = Table(
        "baseline",
        f"The speed-up is random play's median time over the variant's, with its interval.{floor}",
        ["game", "variant", "random play", "speed-up", "Holm p", "result"],
        rows,
    )
    blocks = [text, summary, *by_game(grid, "Speed-ups in each game", [table])]
    return Section("baseline", "Against random play", blocks)
