"""Permutation tests and effect sizes against a published example, SciPy and brute force."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from gamefuzz.analysis import permutation
from gamefuzz.analysis.effects import a12, median_ratio
from gamefuzz.analysis.permutation import (
    Method,
    Permutation,
    Stratum,
    finds_stratum,
    holm,
    logrank_stratum,
    out_of_reach,
    permutation_test,
)
from gamefuzz.analysis.survival import Bound, Sample
from support.samples import PLACEBO, SIX_MP, censored_data, sample, samples


def logrank(*pairs, **options):
    return permutation_test([logrank_stratum(*pair) for pair in pairs], **options)


def observed_less_expected(values, found, first):
    """The textbook sum over the times of the finds."""
    total = 0.0
    for time in set(values[found]):
        finds, at_risk = found & (values == time), values >= time
        total += (finds & first).sum() - finds.sum() * (at_risk & first).sum() / at_risk.sum()
    return total


def relabelled_statistics(first, second):
    """The observed labelling comes first."""
    values, found = np.r_[first.values, second.values], np.r_[first.found, second.found]
    everyone = range(len(values))
    return [
        observed_less_expected(values, found, np.isin(everyone, chosen))
        for chosen in itertools.combinations(everyone, len(first))
    ]


def test_the_leukaemia_trial_gives_its_published_statistic():
    test = logrank((PLACEBO, SIX_MP))
    assert test.statistic == pytest.approx(21 - 10.75, abs=0.005)
    assert test.p < 0.001


@settings(max_examples=40)
@given(st.lists(st.tuples(samples(3), samples(4)), min_size=1, max_size=2))
def test_stratified_p_values_match_brute_force(pairs):
    every = itertools.product(*(relabelled_statistics(*pair) for pair in pairs))
    sums = np.array(list(every)).sum(axis=1)
    test = logrank(*pairs)
    assert test.exact
    assert test.statistic == pytest.approx(sums[0], abs=1e-9)
    assert test.p == pytest.approx(np.mean(abs(sums) > abs(sums[0]) - 1e-9))
    assert test.smallest_p == pytest.approx(np.mean(abs(sums) > abs(sums).max() - 1e-9))


def test_a_large_sample_agrees_with_scipys_asymptotic_test():
    random = np.random.default_rng(4)
    first, second = (
        Sample.of(random.exponential(scale, 150).round(1), [True] * 150).censored_at(2)
        for scale in (1, 1.35)
    )
    expected = stats.logrank(censored_data(first), censored_data(second))
    test = logrank((first, second))
    assert 0.02 < expected.pvalue < 0.5
    assert test.p == pytest.approx(expected.pvalue, abs=0.015)
    assert np.sign(test.statistic) == np.sign(expected.statistic)


@pytest.mark.parametrize(("quick", "tolerance"), [(False, 0.1), (True, 0.5)])
def test_sampling_agrees_with_enumeration(monkeypatch, quick, tolerance):
    pairs = [(sample("1 3 4 9+"), sample("2 5 9+ 9+ 9+")), (sample("1 2 6"), sample("2 4 7 8"))]
    exact = logrank(*pairs)
    monkeypatch.setattr(permutation, "EXACT_LIMIT", 0)
    monkeypatch.setattr(permutation, "_RESAMPLE_COST", 0)
    sampled = logrank(*pairs, quick=quick)
    assert sampled.method is Method.SAMPLED
    assert sampled.p == pytest.approx(exact.p, rel=tolerance)
    assert sampled == logrank(*pairs, quick=quick)


@given(st.lists(st.tuples(samples(4), samples(5)), min_size=1, max_size=2))
def test_convolution_is_enumeration_where_rounding_changes_no_score(pairs):
    strata = [logrank_stratum(*pair) for pair in pairs]
    coarse = [(np.rint(8 * (it.scores - it.scores.min())) / 8, it.size) for it in strata]
    strata = [Stratum(scores - scores.mean(), size) for scores, size in coarse]
    exact = permutation_test(strata)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(permutation, "EXACT_LIMIT", 1)
        rounded = permutation_test(strata, family=10**6)
    assert rounded.method is Method.ROUNDED or exact.p == 1
    assert rounded.p == pytest.approx(exact.p)


@pytest.mark.parametrize("seed", range(5))
def test_rounding_moves_a_p_value_by_little(monkeypatch, seed):
    random = np.random.default_rng(seed)
    pair = [
        Sample.of(random.exponential(scale, 10), [True] * 10).censored_at(5) for scale in (1, 3)
    ]
    exact = logrank(pair)
    monkeypatch.setattr(permutation, "EXACT_LIMIT", 0)
    assert logrank(pair, family=1000).p == pytest.approx(exact.p, rel=0.2)


def test_a_test_in_a_huge_family_can_be_significant_and_draws_no_relabelling(monkeypatch):
    monkeypatch.delattr(permutation, "_random_sums")
    pairs = [(sample("1 2 3 4 5 6 7 8 9 10"), sample("11 12 13 14 15 16 17 18 19 20"))] * 6
    assert logrank(*pairs, family=1770).p == pytest.approx(0.01 / 1770)


@given(st.lists(st.lists(st.sampled_from([0.001, 0.01, 0.02, 0.04, 1]), min_size=2, max_size=2)))
def test_out_of_reach_is_holms_correction_of_each_best_case(ends):
    family = [Permutation(0, max(both), min(both), Method.EXACT) for both in ends]
    p_values = [test.p for test in family]
    assert out_of_reach(family) == [
        holm([test.smallest_p, *p_values[:index], *p_values[index + 1 :]])[0] > 0.05
        for index, test in enumerate(family)
    ]


def test_ten_finds_against_ten_timeouts_is_exact():
    test = logrank((sample("1 2 3 4 5 6 7 8 9 10"), sample("20+ " * 10)))
    assert (test.exact, test.p) == (True, 2 / math.comb(20, 10))


def test_no_finds_at_all_is_no_evidence():
    test = logrank((sample("9+ 9+"), sample("3+ 9+")))
    assert (test.statistic, test.p, test.smallest_p) == (0, 1, 1)


def test_strata_keep_a_hard_depth_from_counting_against_whoever_ran_it_more():
    easy, hard = (sample("1 " * 9), sample("1")), (sample("50"), sample("50 " * 9))
    assert logrank(easy, hard).p == 1


@given(samples(8), samples(8))
def test_the_test_of_finds_matches_the_hypergeometric_distribution(first, second):
    finds, trials = first.found.sum() + second.found.sum(), len(first) + len(second)
    counts = np.arange(len(first) + 1)
    distance = abs(counts - finds * len(first) / trials)
    chances = stats.hypergeom.pmf(counts, trials, finds, len(first))
    expected = chances[distance > distance[first.found.sum()] - 1e-9].sum()
    assert permutation_test([finds_stratum(first, second)]).p == pytest.approx(expected)


def test_holm_steps_down_and_never_reorders():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([]) == []


def test_whether_a_sample_is_too_small_depends_on_its_family():
    three, four = (sample("1 3 5"), sample("2 4 6")), (sample("1 3 5 7"), sample("2 4 6 8"))
    assert out_of_reach([logrank(three)]) == [True]
    assert out_of_reach([logrank(four)]) == [False]
    assert out_of_reach([logrank(four)] * 2) == [True, True]


@given(samples(), samples())
def test_a12_without_censoring_is_the_mann_whitney_statistic(first, second):
    whole = [Sample.of(each.values, [True] * len(each)) for each in (first, second)]
    wins = stats.mannwhitneyu(second.values, first.values, method="exact").statistic
    assert a12(*whole) == pytest.approx(wins / (len(first) * len(second)))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [("1", "2+", 1), ("2", "2+", 1), ("3", "2+", 0.5), ("1+", "2+", 0.5), ("5+", "2", 0)],
)
def test_a12_counts_an_undecided_pair_as_a_tie(first, second, expected):
    assert a12(sample(first), sample(second)) == expected


def test_a_ratio_of_medians_is_a_geometric_mean_over_depths():
    ratio, depths = median_ratio([(sample("1"), sample("2")), (sample("10"), sample("80"))])
    assert (ratio.value, ratio.bound, depths) == (pytest.approx(4), Bound.EXACT, 2)


def test_a_ratio_built_on_an_unreached_median_is_a_bound():
    fast, capped = sample("1 2 3"), sample("10+ 10+ 10+")
    above, _ = median_ratio([(fast, capped)])
    assert (above.value, above.bound, above.high) == (pytest.approx(5), Bound.AT_LEAST, math.inf)
    below, _ = median_ratio([(capped, fast)])
    assert (below.value, below.bound, below.low) == (pytest.approx(0.2), Bound.AT_MOST, 0)
    assert median_ratio([(fast, capped), (capped, capped)]) == (above, 1)
    assert median_ratio([(capped, capped)]) == (None, 0)
    assert median_ratio([(fast, capped), (capped, fast)]) == (None, 0)
