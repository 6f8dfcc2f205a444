"""The two versions of each game agree with each other, and with the rules in docs/games.md."""

import random
from functools import cache

import pytest

from gamefuzz.model.games import shipped_games
from gamefuzz.runtime.record import Ending
from support.openspiel_targets import build
from support.twins import build_referees, open_table


@pytest.fixture(scope="module")
def table(builds):
    referees = cache(lambda name: build_referees(builds, name))
    return lambda name, depth: open_table(name, referees(name), depth)


def play_randomly(game, rng):
    """Some games are eager for cards and some are not, so that both endings come up."""
    eagerness = rng.choice([0.02, 0.6, 0.999])
    verbs = set()
    while not game.ending:
        taking = [move for move in game.legal if len(move) == 2]
        others = [move for move in game.legal if len(move) == 1]
        move = rng.choice(taking if taking and (not others or rng.random() < eagerness) else others)
        game.play(*move)
        verbs.add(move[0].split()[0])
    return verbs


BOTH = {"over", "bug"}
NO_EIGHTS = {"rank", "starter", "draw", "play", "pass"}


@pytest.mark.parametrize(
    ("name", "depth", "games", "endings", "verbs"),
    [
        ("blackjack", 1, 100, BOTH, {"rank", "hit", "stand"}),
        ("blackjack", 2, 60, BOTH, {"rank", "hit", "stand"}),
        ("blackjack", 10, 20, BOTH, {"rank", "hit", "stand"}),
        ("tic_tac_toe", 1, 100, BOTH, {"mark"}),
        ("tic_tac_toe", 6, 40, BOTH, {"mark"}),
        ("tic_tac_toe", 46, 25, BOTH, {"mark"}),
        ("crazy_eights", 3, 5, {"bug"}, {"rank"}),
        ("crazy_eights", 7, 60, BOTH, NO_EIGHTS),
        ("crazy_eights", 8, 60, BOTH, NO_EIGHTS | {"suit"}),
        ("crazy_eights", 29, 30, BOTH, NO_EIGHTS | {"suit"}),
    ],
)
def test_seeded_games_agree_on_every_legal_move_and_ending(
    table, name, depth, games, endings, verbs
):
    seen_endings, seen_verbs = set(), set()
    for seed in range(games):
        with table(name, depth) as game:
            seen_verbs |= play_randomly(game, random.Random(seed))
            seen_endings.add(game.ending)
    assert (seen_endings, seen_verbs) == (endings, verbs)


@pytest.mark.parametrize(
    ("depth", "moves", "ending"),
    [
        pytest.param(1, "1 2 13", "bug", id="an ace is 11 and a face 10"),
        pytest.param(1, "2 12 3 1", "bug", id="the dealer's hand counts too"),
        pytest.param(1, "1 2 5 2 h10 h5", "bug", id="an ace falls back to 1"),
        pytest.param(2, "1 2 1 2 h1 h9", "bug", id="several aces are 11"),
        pytest.param(2, "1 2 13 2", None, id="21 is not the target at depth 2"),
        pytest.param(1, "10 2 10 2 h2", "over", id="a bust ends the game"),
        pytest.param(1, "2 10 2 7 s", "over", id="the dealer stays at 17"),
        pytest.param(1, "2 10 2 6 s 5", "bug", id="the dealer draws at 16"),
    ],
)
def test_blackjack_rules(table, depth, moves, ending):
    with table("blackjack", depth) as game:
        assert len(game.legal) == 52 * depth
        for move in moves.split():
            steps = ["hit"] * move.startswith("h") + [f"rank {move.removeprefix('h')}"]
            game.play(*(["stand"] if move == "s" else steps))
        assert game.ending == ending


@pytest.mark.parametrize("depth", [1, 5])
def test_one_input_plays_the_same_blackjack_on_both_sides(bench, depth):
    """Otherwise a run of zero bytes, which fuzzers favour, deals better cards on one side."""
    game = shipped_games()["blackjack"]
    rulebook, openspiel = bench.build(game.rl, "rlc-full"), build(bench.builds, game.openspiel)
    endings = set()
    for data in (bytes(64), *(random.Random(seed).randbytes(64) for seed in range(12))):
        ours, theirs = (bench.trace(target, data, depth) for target in (rulebook, openspiel))
        deck = [rank for rank in range(1, 14) for _ in range(4 * depth)]
        indices = (int(move.split()[-1][:-1]) for move in ours.moves if "index" in move)
        ranks = [int(move.split()[2]) for move in theirs.moves if "rank" in move]
        assert (ranks, theirs.record.ending) == (list(map(deck.pop, indices)), ours.record.ending)
        endings.add(ours.record.ending)
    assert endings == {Ending.NONE, Ending.PLANTED_BUG}


SECONDARY = "20 00 11 10 02"


@pytest.mark.parametrize(
    ("depth", "squares", "ending"),
    [
        pytest.param(1, SECONDARY, "bug", id="the secondary diagonal"),
        pytest.param(1, "00 20 10 11 22 02", "bug", id="by the second player"),
        pytest.param(1, "00 10 11 20 22", "over", id="the main diagonal"),
        pytest.param(1, "00 01 10 11 20", "over", id="a row"),
        pytest.param(1, "00 10 01 11 02", "over", id="a column"),
        pytest.param(1, "00 10 20 11 01 21 12 02 22", "over", id="a draw"),
        pytest.param(2, SECONDARY, None, id="not the last game"),
        pytest.param(2, f"{SECONDARY} {SECONDARY}", "bug", id="the last game"),
    ],
)
def test_tic_tac_toe_rules(table, depth, squares, ending):
    with table("tic_tac_toe", depth) as game:
        for x, y in squares.split():
            game.play(f"mark {x} {y}")
        assert game.ending == ending


@pytest.mark.parametrize(("depth", "moves"), [(1, 4), (3, 12), (4, 17)])
def test_crazy_eights_bug_fires_on_the_last_card(table, depth, moves):
    with table("crazy_eights", depth) as game:
        for _ in range(moves):
            game.play(*game.legal[0])
        assert game.ending == "bug"


def test_crazy_eights_turns(table):
    first = ["8 suit 3", "1 suit 0", "2 suit 1", *(f"{rank} suit 2" for rank in (3, 4, 5, 6))]
    second = [f"{rank} suit 3" for rank in range(1, 8)]
    with table("crazy_eights", 9) as game:
        for pair in zip(first, second, strict=True):
            for card in pair:
                game.play(f"rank {card}")
        assert not any(move[0].startswith("rank 8") for move in game.legal)
        game.play("rank 2 suit 0")
        game.play("starter 0")
        plays = {f"play rank {card}" for card in first[:3]}
        assert {move[0] for move in game.legal} == {"draw", *plays}
        game.play("play rank 8 suit 3")
        game.play("suit 1")
        for suit in (0, 2, 3):
            assert {move[0] for move in game.legal} == {"draw"}
            game.play("draw", f"rank 9 suit {suit}")
        assert game.legal == [("pass",)]
        game.play("pass")
        assert {move[0] for move in game.legal} == {"draw", "play rank 2 suit 1"}
