"""Each kind of claim reaches each verdict, and only on enough evidence."""

from collections import Counter

import pytest

from gamefuzz.analysis.study import Study
from gamefuzz.analysis.thesis.claims import Verdict, judge_claims
from gamefuzz.analysis.thesis.published import ClaimKind, published_points, thesis_claims
from gamefuzz.model.games import shipped_games
from gamefuzz.variants import THESIS_VARIANTS
from support.trial_rows import drawn_rows, results_from

HOLDS, CONTRADICTED, UNKNOWN = Verdict
NEVER = 1e15


def verdict(game, kind, variant, means, *, rival=None, cap=150.0, trials=8):
    """`means` gives the mean execs of each variant at each depth."""
    rows = [
        each
        for label, by_depth in means.items()
        for depth, mean in by_depth.items()
        for each in drawn_rows(label, mean, game=game, depth=depth, cap=cap, trials=trials)
    ]
    return next(
        judgement.verdict
        for judgement in judge_claims(Study(results_from(rows, cap=cap)))
        if (judgement.claim.kind, judgement.claim.variant) == (kind, variant)
        and rival in (None, *judgement.claim.rivals)
    )


def test_the_data_names_real_games_and_variants():
    names = {variant.name for variant in THESIS_VARIANTS}
    for claim in thesis_claims():
        assert claim.game in shipped_games()
        assert {claim.variant, *claim.rivals} <= names
        assert bool(claim.rivals) == (claim.kind in (ClaimKind.BEATS, ClaimKind.BEATS_ALWAYS))
    assert set(published_points()["variant"]) == names


@pytest.mark.parametrize(
    ("ours", "expected"),
    [({1: 10}, HOLDS), ({1: 1e6}, CONTRADICTED), ({1: 4000}, UNKNOWN), ({6: 10}, UNKNOWN)],
)
def test_beats(ours, expected):
    means = {"rlc-no-fsm": ours, "rlc-full": {1: 5000}}
    assert verdict("tic_tac_toe", "beats", "rlc-no-fsm", means) is expected


def test_beats_looks_only_at_its_own_depths():
    means = {"rlc-no-fsm": {1: 10, 79: 1e6}, "os-whitebox": {1: 5000, 79: 5000}}
    assert verdict("blackjack", "beats", "rlc-no-fsm", means, rival="os-whitebox") is HOLDS
    assert verdict("blackjack", "beats", "os-whitebox", means, rival="rlc-no-fsm") is HOLDS


def test_a_claim_against_several_needs_them_all_to_hold_and_one_to_fall():
    means = {"os-whitebox": {1: 5000}, "rlc-full": {1: 1e6}}
    assert verdict("tic_tac_toe", "beats", "os-whitebox", means) is UNKNOWN
    means["rlc-no-fsm"] = {1: 10}
    assert verdict("tic_tac_toe", "beats", "os-whitebox", means) is CONTRADICTED


@pytest.mark.parametrize(
    ("ours", "expected"),
    [
        ({1: 10, 40: 10, 79: 10}, HOLDS),
        ({1: 10, 40: 1e6, 79: 10}, CONTRADICTED),
        ({1: 10, 40: 5000, 79: 10}, UNKNOWN),
        ({1: 10, 40: 10}, UNKNOWN),
    ],
)
def test_beats_at_every_depth(ours, expected):
    means = {"rlc-full": ours, "os-whitebox": dict.fromkeys(ours, 5000)}
    assert verdict("blackjack", "beats_always", "rlc-full", means) is expected


@pytest.mark.parametrize(
    ("ours", "settings", "expected"),
    [
        ({4: NEVER, 7: NEVER}, {}, HOLDS),
        ({4: NEVER, 7: NEVER}, {"cap": 2.0}, UNKNOWN),
        ({40: NEVER}, {}, UNKNOWN),
        ({4: 10, 7: NEVER}, {"cap": 2.0}, CONTRADICTED),
        ({4: 10}, {"trials": 1}, CONTRADICTED),
        ({4: NEVER}, {"trials": 1}, UNKNOWN),
        ({4: 1e11}, {"cap": 1e9}, HOLDS),
        ({1: 10, 4: NEVER}, {}, HOLDS),
        ({1: NEVER, 4: NEVER}, {}, CONTRADICTED),
        ({1: 10}, {}, UNKNOWN),
    ],
)
def test_fails_within_the_thesiss_cap(ours, settings, expected):
    means = {"rlc-blackbox": ours}
    assert verdict("blackjack", "fails", "rlc-blackbox", means, **settings) is expected


@pytest.mark.parametrize(
    ("ours", "cap", "expected"),
    [
        ({31: 10, 46: NEVER}, 150.0, HOLDS),
        ({31: 10, 46: NEVER}, 2.0, UNKNOWN),
        ({31: 10}, 150.0, UNKNOWN),
        ({21: 10, 46: NEVER}, 150.0, UNKNOWN),
        ({31: 10, 46: 10}, 2.0, CONTRADICTED),
        ({21: 10}, 150.0, UNKNOWN),
        ({21: NEVER}, 150.0, CONTRADICTED),
        ({21: NEVER}, 2.0, UNKNOWN),
    ],
)
def test_finds_up_to_a_depth_and_no_deeper(ours, cap, expected):
    assert verdict("tic_tac_toe", "finds", "rlc-full", {"rlc-full": ours}, cap=cap) is expected


def test_the_conclusions_are_judged_on_each_game():
    sections = Counter(claim.section.partition(".")[0] for claim in thesis_claims())
    assert sections == {"5": 24, "6": 9}
    means = {"rlc-full": {1: 10}, "os-blackbox": {1: 1e5}}
    assert verdict("crazy_eights", "beats", "rlc-full", means, rival="os-blackbox") is HOLDS


def test_an_ablation_does_not_stand_for_its_variant():
    means = {"rlc-no-fsm": {1: 10}, "no-ramp": {1: 5000}}
    assert verdict("tic_tac_toe", "beats", "rlc-no-fsm", means) is UNKNOWN
