"""os-explore plays on from clones, with its checks, and its findings replay on the plain player."""

from dataclasses import replace
from pathlib import Path

import pytest

from gamefuzz.engines import Search
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.model.against import Against
from gamefuzz.model.games import Game, OpenSpielSource
from gamefuzz.model.limits import Limits
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.linking import build_target
from gamefuzz.variants import VARIANTS
from support.openspiel_targets import ALL_CHECKS, build, play, settings, trace

pytestmark = pytest.mark.xdist_group("vault")

VAULT = Path(__file__).with_name("games") / "vault.cc"
EXPLORE = replace(VARIANTS["os-explore"], checks=ALL_CHECKS)
DIGITS, MOST_MOVES = 40, 2_000_000
COUNTING = {"dead-end", "returns", "rewards", "length", "history"}


@pytest.fixture(scope="module")
def targets(builds):
    source = OpenSpielSource(VAULT)
    return [build(builds, source, it, checks=ALL_CHECKS) for it in ("os-explore", "os-whitebox")]


def search(target, **options):
    """Runs until the target ends, or has made many moves."""
    made, asked = [0], Search(1, EXPLORE.options["libfuzzer"])
    return supervise(
        Job(target.binary, LIBFUZZER.name, asked, limits=Limits(), **settings(**options)),
        cancelled=lambda: made[-1] > MOST_MOVES,
        on_tick=lambda record, _log: made.append(record.moves),
    )


def find(targets, fault, checks=()):
    """The search, and the moves of its finding, which the plain player must end on as well."""
    (explorer, player), options = targets, {"spec": f"(fault={fault})", "checks": checks}
    seen = search(explorer, **options)
    moves = trace(explorer, seen.record.input, **options).moves
    again = play(player, moves, **options)
    assert (again.record.ending, again.skipped) == (seen.record.ending, ())
    assert again.record.message == seen.record.message
    return seen, moves


@pytest.mark.parametrize("fault", ["none", "no_tensor", "together", "mean_field"])
def test_the_vault_is_opened_from_clones_and_no_check_is_misled(targets, fault):
    seen, moves = find(targets, fault, COUNTING)
    assert (seen.record.ending, len(moves)) == (Ending.PLANTED_BUG, DIGITS)
    assert seen.log.index("opened on a clone") < seen.log.index("opened on an original")


def test_a_game_that_keeps_its_own_generator_is_never_cloned(targets):
    seen, _ = find(targets, "sampled")
    assert seen.record.ending is Ending.PLANTED_BUG
    assert "on a clone" not in seen.log


@pytest.mark.parametrize("fault", ["tensor_fails", "tensor_throws", "tensor_strays"])
def test_a_defect_of_the_tensor_is_no_finding_and_the_text_is_read_instead(targets, fault):
    assert find(targets, fault)[0].record.ending is Ending.PLANTED_BUG


def test_a_defect_of_the_tensor_is_a_finding_of_the_check_that_looks_for_it(targets):
    seen, _ = find(targets, "tensor_fails", {"observation"})
    assert seen.record.message.startswith("observation: ObservationTensor() fails")


def test_a_clone_takes_along_the_count_of_moves(targets):
    seen, _ = find(targets, "too_long", {"length"})
    assert seen.record.message.startswith(f"length: the game has had {DIGITS} decisions")
    assert "opened on a clone" in seen.log
    assert "scored on a clone" not in seen.log


def test_a_clone_takes_along_the_sum_of_rewards(targets):
    seen, _ = find(targets, "underpaid", {"rewards"})
    assert seen.record.message.startswith(f"rewards: the rewards of player 0 add up to {DIGITS},")
    assert "scored on a clone" in seen.log


def test_two_games_that_are_played_in_step_are_cloned_together(builds):
    ours, theirs = (OpenSpielSource(VAULT, f"(fault={it})") for it in ("underpaid", "harmless"))
    game = Game("vault", openspiel=ours)
    seen = search(build_target(builds, game, EXPLORE, LIBFUZZER, against=Against(theirs)))
    assert seen.record.ending is Ending.DIVERGENCE
    assert seen.record.message.startswith("the returns differ")
    assert "opened on a clone\n" * 2 in seen.log
