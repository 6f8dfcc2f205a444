"""rlc-explore and os-explore. Their runs are bounded by moves, so load changes no outcome."""

from dataclasses import replace
from pathlib import Path

import pytest

import gamefuzz
from gamefuzz.engines import Search
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.execution.replay import play_moves, trace_input
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.model.games import Game, OpenSpielSource, RuleBookSource
from gamefuzz.model.limits import Limits
from gamefuzz.paths import shipped
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.linking import build_target
from gamefuzz.targets.openspiel.checks import CHECKS
from gamefuzz.variants import PLAYERS, VARIANTS
from support.hunts import hunt

pytestmark = pytest.mark.xdist_group("explore")

GAMES = Path(__file__).with_name("games")
PUZZLES, FORGER = GAMES / "puzzles.rl", GAMES / "forger.cc"
GOLF = shipped("games/hard/golf.rl")
DIALS, VOYAGE, NUMBER, LONG, FORCED, BOUNDLESS = range(1, 7)
EXPLORE = VARIANTS["rlc-explore"]
MOST_MOVES = 5_000_000


@pytest.fixture(scope="module")
def build(builds):
    game = Game("puzzles", rl=RuleBookSource(PUZZLES))
    return lambda variant=EXPLORE: build_target(builds, game, variant, LIBFUZZER)


def search(target, puzzle, seed=1, moves=MOST_MOVES, memory_mb=2048, **settings):
    """Runs until the target ends, or has made at least so many moves."""
    made = [0]
    asked = Search(seed, EXPLORE.options["libfuzzer"])
    job = Job(target.binary, LIBFUZZER.name, asked, puzzle, Limits(memory_mb=memory_mb))
    return supervise(
        replace(job, **settings),
        cancelled=lambda: made[-1] > moves,
        on_tick=lambda record, log: made.append(record.moves),
    )


def is_solved(seen, moves=MOST_MOVES):
    return seen.record.ending is Ending.PLANTED_BUG and seen.record.moves <= moves


@pytest.mark.parametrize("puzzle", [DIALS, VOYAGE, NUMBER, FORCED])
def test_a_finding_replays_on_the_plain_player(build, puzzle):
    target, player = build(), build(PLAYERS[EXPLORE.framework])
    seen = search(target, puzzle)
    assert is_solved(seen) and not seen.record.on_copy
    moves = trace_input(target.binary, target.notation, seen.record.input, depth=puzzle).moves
    again = play_moves(player.binary, player.notation, moves, depth=puzzle)
    assert (again.record.ending, again.skipped) == (Ending.PLANTED_BUG, ())


def test_a_game_goes_on_when_its_route_is_full(build):
    seen = search(build(), LONG)
    assert is_solved(seen) and seen.record.longest_game > len(seen.record.input)


def test_a_seed_repeats_its_search_whether_or_not_inputs_are_kept(build):
    def course(seed, **settings):
        record = search(build(), VOYAGE, seed, **settings).record
        return record.execs, record.moves, record.input

    assert course(5) == course(5) == course(5, keeps_inputs=True) != course(6)


def test_an_ablation_loses_what_its_part_finds(build):
    moves = 3 * search(build(), VOYAGE).record.moves
    lesser = build(VARIANTS["rlc-explore-no-mutation"])
    assert not is_solved(search(lesser, VOYAGE, moves=moves), moves)


def test_one_good_move_among_thousands_is_found_nine_times_in_a_row(builds):
    game, moves = Game("golf", rl=RuleBookSource(GOLF)), 30_000_000
    assert is_solved(search(build_target(builds, game, EXPLORE, LIBFUZZER), 1, moves=moves), moves)


def test_the_archive_fills_only_its_share_of_the_memory_limit(build):
    tight, ample = (search(build(), BOUNDLESS, moves=3_000_000, memory_mb=it) for it in (64, 2048))
    assert tight.record.moves > 3_000_000
    assert tight.peak_rss_mb < 64 < ample.peak_rss_mb


def test_each_kept_input_plays_the_moves_that_it_was_kept_with(build):
    target = build()
    kept = search(target, VOYAGE, keeps_inputs=True).kept
    assert len(kept) > 2 and [it.execs for it in kept] == sorted({it.execs for it in kept})
    for it in kept:
        replay = trace_input(target.binary, target.notation, it.data, depth=VOYAGE)
        assert len(replay.moves) == it.moves


@pytest.mark.parametrize("fault", range(1, 6), ids=["none", "invents", "loses", "crashes", "exits"])
def test_a_faulty_clone_neither_invents_a_finding_nor_hides_one(tmp_path, fault):
    result = hunt(FORGER, tmp_path, depth=fault, checks="none", shrink_time="1ms")
    (bug,) = result.findings
    assert (result.variant, result.unconfirmed) == ("os-explore", ())
    assert (bug.finding.kind, len(bug.finding.moves)) == ("planted_bug", 12)
    assert gamefuzz.replay(bug.path).exit_code == 1


def test_a_known_bug_that_ends_every_game_is_seldom_replayed_with_every_check(builds):
    names = [check.name for check in CHECKS]
    variant = replace(VARIANTS["os-explore"], checks=frozenset(names))
    game = Game("doomed", openspiel=OpenSpielSource(GAMES / "doomed.cc"))
    target = build_target(builds, game, variant, LIBFUZZER)
    checks = (names.index("action-string"),)
    first = search(target, 1, checks=checks, known_failures=frozenset()).record
    assert first.ending is Ending.ASSERTION
    later = search(target, 1, checks=checks, known_failures=frozenset([first.signature])).record
    assert later.survived > 100
    assert later.message == "the planted bug 1 fired"


def test_a_run_goes_on_from_one_that_the_earlier_default_saved(tmp_path):
    options = {"depth": FORCED, "checks": "none", "shrink_time": "1ms"}
    (first,) = hunt(PUZZLES, tmp_path, variant="rlc-turbo", **options).findings
    saved = {file.read_bytes() for file in (tmp_path / "corpus/rlc-turbo").iterdir()}
    second = hunt(PUZZLES, tmp_path, jobs=2, **options)
    assert second.variant == "rlc-explore"
    assert second.findings[0].finding.input == first.finding.input
    assert saved <= {file.read_bytes() for file in (tmp_path / "corpus/rlc-explore").iterdir()}
