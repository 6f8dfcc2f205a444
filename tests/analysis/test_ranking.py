"""The ranking across targets, against a published example and on awkward results."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from gamefuzz.analysis.study import Study
from support.trial_rows import full_row, results_from, row

ALL_BUGS = {"bugs": "any", "until": "cap"}
COVERAGE = {"until": "cap", "coverage": True}

# Table 6 of J. Demšar, "Statistical comparisons of classifiers over multiple data sets", JMLR 7
# (2006): the AUC of four classifiers, in thousandths. The last two of `voting` are both printed as
# 0.975 there, and ranked 2 and 3.
CLASSIFIERS = ("C4.5", "C4.5+m", "C4.5+cf", "C4.5+m+cf")
AUC = {
    "adult": (763, 768, 771, 798),
    "breast cancer": (599, 591, 590, 569),
    "breast cancer wisconsin": (954, 971, 968, 967),
    "cmc": (628, 661, 654, 657),
    "ionosphere": (882, 888, 886, 898),
    "iris": (936, 931, 916, 931),
    "liver disorders": (661, 668, 609, 685),
    "lung cancer": (583, 583, 563, 625),
    "lymphography": (775, 838, 866, 875),
    "mushroom": (1000, 1000, 1000, 1000),
    "primary tumor": (940, 962, 965, 962),
    "rheum": (619, 666, 614, 669),
    "voting": (972, 981, 975.1, 975),
    "wine": (957, 978, 946, 970),
}


def study_of(rows, goal=ALL_BUGS, **settings):
    return Study(results_from(rows, goal=goal, **settings))


def averages(ranking):
    return {series.label: rank for series, rank in ranking.average.items()}


def timed(times, games="ab", trials=5):
    """Trials of each label that all see one bug after its time, or never if that is None."""
    return [
        full_row(label, trial, {"bug": time} if time else {}, game=game)
        for game in games
        for label, time in times.items()
        for trial in range(1, trials + 1)
    ]


def demsar_by_coverage():
    rows = [
        full_row(label, 1, edges=[(1, round(10 * score))], game=game)
        for game, scores in AUC.items()
        for label, score in zip(CLASSIFIERS, scores, strict=True)
    ]
    return study_of(rows, COVERAGE).coverage_rankings


def demsar_by_bugs():
    """A classifier needs a second for itself, and another for each one that did better."""
    rows = [
        full_row(label, 1, {"bug": 1 + sum(other > score for other in scores)}, game=game)
        for game, scores in AUC.items()
        for label, score in zip(CLASSIFIERS, scores, strict=True)
    ]
    return study_of(rows).bug_rankings


@pytest.mark.parametrize("rank", [demsar_by_coverage, demsar_by_bugs])
def test_it_gives_the_figures_of_demsars_worked_example(rank):
    (ranking,) = rank()
    published = dict(zip(CLASSIFIERS, (3.143, 2.000, 2.893, 1.964), strict=True))
    assert averages(ranking) == pytest.approx(published, abs=0.0005)
    assert ranking.statistic == pytest.approx(9.28, abs=0.005)
    assert ranking.critical_difference == pytest.approx(1.25, abs=0.005)
    # The paper finds that the four differ, and that Nemenyi's test cannot say which do.
    assert ranking.p == pytest.approx(stats.friedmanchisquare(*ranking.ranks.T).pvalue, abs=0.006)
    assert ranking.p < 0.05
    assert not any(ranking.beats(a, b) for a in ranking.series for b in ranking.series)


@pytest.mark.parametrize(("games", "shown"), [("abcd", False), ("abcdefg", True)])
def test_a_clean_sweep_of_too_few_targets_shows_nothing(games, shown):
    (ranking,) = study_of(timed({"quick": 1, "slow": 5}, games)).bug_rankings
    assert ranking.p == pytest.approx(2 / 2 ** len(games), abs=0.01)
    assert ranking.beats(*ranking.series) is shown


@pytest.mark.parametrize(
    ("times", "ranks"),
    [
        ((0.0001, 0.009, 1), [1.5, 1.5, 3]),
        ((5, 5.4, 9), [1.5, 1.5, 3]),
        ((9.9, None, None), [1, 2.5, 2.5]),
        ((5, 5.4, 5.8), [1.5, 2, 2.5]),
    ],
)
def test_only_a_measurable_difference_decides_a_rank(times, ranks):
    (ranking,) = study_of(timed(dict(zip("xyz", times, strict=True)))).bug_rankings
    assert ranking.ranks.tolist() == [ranks, ranks]


def test_variants_that_differ_only_by_chance_mostly_tie():
    random = np.random.default_rng(1)
    rows = [
        full_row(label, trial, {"bug": random.exponential(0.5)}, game=f"g{game}")
        for game in range(40)
        for label in "xy"
        for trial in range(1, 11)
    ]
    (ranking,) = study_of(rows).bug_rankings
    assert (ranking.ranks == 1.5).mean() > 0.8
    assert ranking.p > 0.05


def test_a_game_counts_once_however_many_bugs_it_has():
    rows = [full_row("x", 1, dict.fromkeys("pqrs", 1), game="a"), full_row("y", 1, game="a")]
    rows += timed({"x": 5, "y": 1}, "b", trials=1)
    assert averages(*study_of(rows).bug_rankings) == {"x": 1.5, "y": 1.5}


def test_it_ranks_with_and_without_the_bugs_found_at_once():
    rows = [*timed({"x": 0.02, "y": 0.09}, "abc"), *timed({"x": 4, "y": 0.05}, "de")]
    study = study_of(rows)
    assert [bug.game for bug in study.bugs if bug.is_found_at_once] == ["a", "b", "c"]
    assert averages(*study.bug_rankings) == {"x": 1.4, "y": 1.6}
    assert averages(*study.hard_bug_rankings) == {"y": 1, "x": 2}


def test_a_skipped_trial_is_a_miss_and_a_failed_one_is_unknown():
    rows = timed({"x": 5}, "abc", trials=2)
    rows += [row("y", trial, "skipped", game=game) for game in "ab" for trial in (1, 2)]
    rows += [row("y", 1, "error", game="c"), row("unbuilt", 1, "error", game="a")]
    (ranking,) = study_of(rows).bug_rankings
    assert (averages(ranking), ranking.unfinished) == ({"x": 1, "y": 2}, ("c",))


def test_a_variant_is_ranked_only_on_targets_that_its_rivals_ran_too():
    both = {"rl": {"main": "game.rl"}, "openspiel": {"spec": "game"}}
    rows = timed({"rlc-full": 1, "rlc-random": 2, "os-turbo": 4}, "ab")
    rows += timed({"rlc-full": 9, "rlc-random": 2}, "cde")
    sources = {"a": both, "b": both}
    every, own = study_of(rows, sources=sources).bug_rankings
    assert (every.targets, averages(every)["os-turbo"]) == (("a", "b"), 3)
    assert (len(own.targets), averages(own)) == (5, {"rlc-random": 1.4, "rlc-full": 1.6})


def test_edges_are_not_compared_between_frameworks_or_after_a_stop():
    both = {"rl": {"main": "game.rl"}, "openspiel": {"spec": "game"}}
    edges = {"rlc-full": 20, "rlc-random": 10, "os-turbo": 500, "os-random": 600}
    rows = [
        full_row(label, 1, {"planted": 1} if game == "c" else {}, [(1, count)], game=game)
        for game in "abc"
        for label, count in edges.items()
    ]
    rankings = study_of(rows, {"coverage": True}, sources=dict.fromkeys("abc", both))
    assert [(it.targets, averages(it)) for it in rankings.coverage_rankings] == [
        (("a", "b"), {"rlc-full": 1, "rlc-random": 2}),
        (("a", "b"), {"os-random": 1, "os-turbo": 2}),
    ]


SIGHTS = st.dictionaries(st.sampled_from("pq"), st.sampled_from([0.001, 0.05, 1, 1.05, 3, 9]))


@settings(max_examples=40, deadline=None)
@given(st.lists(SIGHTS, min_size=12, max_size=12), st.sets(st.integers(0, 3)), st.floats(0, 9.5))
def test_a_crash_never_improves_a_rank(sights, crashed, when):
    def ranks(ends):
        rows = timed(dict.fromkeys("xyz", 1), "b", trials=4)
        for index, bugs in enumerate(sights):
            end = ends.get(index, 10)
            seen = {bug: time for bug, time in bugs.items() if time < end}
            edges = [(0, 1), *((time, 2 + at) for at, time in enumerate(sorted(seen.values())))]
            rows.append(full_row("xyz"[index // 4], index % 4 + 1, seen, edges, end=end, game="a"))
            rows.append(full_row("xyz"[index // 4], index % 4 + 1, {}, [(1, 5)], game="c"))
        study = study_of(rows, ALL_BUGS | COVERAGE)
        return [averages(it)["x"] for it in (*study.bug_rankings, *study.coverage_rankings)]

    before, after = ranks({}), ranks(dict.fromkeys(crashed, when))
    assert len(before) == 2
    assert all(later >= earlier for earlier, later in zip(before, after, strict=True))
