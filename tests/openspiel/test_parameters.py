"""Parameters as people type them, and the other values that are tried for them."""

from pathlib import Path

import pytest

import gamefuzz
from gamefuzz.errors import InputError
from gamefuzz.model.games import OpenSpielSource
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.openspiel import specs
from gamefuzz.targets.openspiel.parameters import simpler, variations
from support.openspiel_targets import ALL_CHECKS, PROMISING, build, play

pytestmark = pytest.mark.xdist_group("promising")


@pytest.fixture(scope="module")
def target(builds):
    return build(builds, OpenSpielSource(PROMISING), checks=ALL_CHECKS)


@pytest.mark.parametrize(
    ("text", "path", "spec"),
    [
        ("game.cc(rows=3)", "game.cc", "(rows=3)"),
        (
            " my games (old)/A.CPP ( rows = 3 , blind=100 50, ) ",
            "my games (old)/A.CPP",
            "(rows=3,blind=100 50)",
        ),
        ("game.cc()", "game.cc", None),
        ("game.cc(inner=go( size = 5 ),other=nim())", "game.cc", "(inner=go(size=5),other=nim())"),
        ("game.cc(map= #\n# ,rules=a.cc)", "game.cc", "(map= #\n# ,rules=a.cc)"),
    ],
)
def test_a_file_takes_parameters_in_brackets(text, path, spec):
    assert specs.file_source(text) == OpenSpielSource(Path(path), spec)


@pytest.mark.parametrize("text", ["game.cc", "go(size=5)", "a.cc(1)/game.cc", "game.rl(x=1)"])
def test_other_text_is_not_a_file_with_parameters(text):
    assert specs.file_source(text) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("game.cc(rows=3", "no closing bracket"),
        ("game.cc(rows=3))", "goes on after its closing bracket"),
        ("game.cc(3)", "as key=value"),
        ("game.cc(rows=3, rows=4)", "sets rows twice"),
    ],
)
def test_malformed_parameters_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        specs.file_source(text)


def test_variations_come_from_the_games_own_specification(target):
    found = [each.spec for each in variations(target.binary, OpenSpielSource(PROMISING))]
    assert len(set(found)) == len(found)
    assert set(found) >= {"(rounds=5)", "(rounds=2)", "(wild=true)", "(style=fancy)", "(stake=0.5)"}
    assert set(found) >= {"(rounds=5,wild=true)", "(stake=0.0)"}
    assert "(rounds=4)" not in found
    assert (
        found.index("(rounds=2)") < found.index("(rounds=5,wild=true)") < found.index("(rounds=0)")
    )


@pytest.mark.parametrize(
    ("spec", "reason"),
    [("(stake=0.0)", "cannot load promising(stake=0.0)"), ("(rounds=0)", "cannot start")],
)
def test_parameters_that_the_game_refuses_are_no_finding(target, spec, reason):
    record = play(target, [], checks=ALL_CHECKS, spec=spec).record
    assert record.ending is Ending.REFUSED
    assert reason in record.message


def test_a_simpler_variation_undoes_one_change_and_keeps_what_was_given():
    base, varied = (OpenSpielSource(spec=it) for it in ("go(a=1,b=2)", "go(a=1,b=3,c=4)"))
    assert [each.spec for each in simpler(varied, base)] == [
        "go(a=1,b=2)",
        "go(a=1,b=2,c=4)",
        "go(a=1,b=3)",
    ]


def test_a_bug_that_needs_two_parameters_is_found_with_them_and_replays(tmp_path):
    game = f"{PROMISING}(fault = wild_five, rounds = 3)"
    for seconds in (4, 16, 64):
        result = gamefuzz.fuzz(game, tmp_path, time=seconds, seed=1, vary_parameters=True)
        if result.findings:
            break
    (bug,) = result.findings
    assert bug.finding.source.spec == "(fault=wild_five,rounds=5,wild=true)"
    assert len(bug.finding.moves) == 2
    assert gamefuzz.replay(bug.path).symptom.identity == bug.symptom.identity
