"""The rules in which the thesis's published games depart from those of its text."""

import pytest

from gamefuzz.model.games import published_games, shipped_games
from gamefuzz.model.profiles import Difference
from gamefuzz.runtime.record import Ending
from gamefuzz.variants import VARIANTS

pytestmark = pytest.mark.xdist_group("profiles")


def play(bench, name, variant, moves, depth=1, games=published_games):
    replay = bench.play(bench.build(games()[name], variant), moves, depth)
    return replay.record.ending is Ending.PLANTED_BUG, len(replay.moves)


def cards(**indices):
    return [f"{action.rstrip('_')} {{index: {index}}}" for action, index in indices.items()]


def deal(*indices):
    seats = ("player", "dealer") * 2
    return [f"deal_{seat} {{index: {index}}}" for seat, index in zip(seats, indices, strict=True)]


def chance(*actions):
    return [f"chance: [{action}]" for action in actions]


def test_rulebook_blackjack_checks_neither_the_deal_nor_a_soft_hand(bench):
    # An ace and a king, then another ten: a soft 21 in the deal, and a hard one after the hit.
    moves = [*deal(0, 10, 49, 10), *cards(hit=47)]
    assert play(bench, "blackjack", "rlc-no-precons", moves, games=shipped_games) == (True, 3)
    assert play(bench, "blackjack", "rlc-no-precons", moves) == (True, 5)
    # Two, an ace and an eight are a soft 21 after the hit.
    moves = [*deal(4, 40, 0, 40), *cards(hit=26)]
    assert play(bench, "blackjack", "rlc-no-precons", moves) == (False, 5)


def test_rulebook_blackjacks_dealer_draws_after_a_bust(bench):
    # The player has three kings. The dealer has a five and a six, and draws a ten.
    moves = [*deal(51, 16, 49, 19), *cards(hit=47, draw_dealer=46)]
    assert play(bench, "blackjack", "rlc-no-precons", moves) == (True, 6)


def test_openspiel_blackjack_deals_the_player_first_and_checks_after_the_deal(bench):
    natural, low = (13, 12), (1, 2)  # An ace of the second suit and a king; a two and a three.
    assert play(bench, "blackjack", "os-whitebox", [*chance(*low, *natural), "stand"]) == (True, 5)
    assert play(bench, "blackjack", "os-whitebox", [*chance(*natural, *low), "stand"]) == (False, 5)


def marks(*squares):
    return [f"mark {{x: {square % 3}, y: {square // 3}}}" for square in squares]


def test_rulebook_tic_tac_toe_has_its_bug_only_on_a_lone_diagonal_of_the_last_game(bench):
    diagonal, with_a_row = marks(2, 0, 4, 1, 6), marks(0, 3, 1, 5, 4, 7, 6, 8, 2)
    assert play(bench, "tic_tac_toe", "rlc-no-precons", diagonal * 2, depth=2) == (True, 10)
    assert play(bench, "tic_tac_toe", "rlc-no-precons", with_a_row) == (False, 9)


def test_a_column_never_wins_openspiel_tic_tac_toe(bench):
    moves = [f"[{square}]" for square in (0, 1, 3, 5, 6, 7, 4, 8, 2)]
    assert play(bench, "tic_tac_toe", "os-whitebox", moves, games=shipped_games) == (False, 5)
    assert play(bench, "tic_tac_toe", "os-whitebox", moves) == (True, 9)


def test_rulebook_crazy_eights_keeps_its_piles_in_order(bench):
    # Always taking the first card deals ranks 1 to 4 in order, and reveals a four of suit 2. The
    # first player holds suits 0 and 2 by turns, so index 0 does not match and index 1 does.
    opening = [*cards(deal=0) * 14, *cards(reveal=0), "pick_starter {player: 0}"]
    for index, played in ((0, 16), (1, 17)):
        moves = [*opening, *cards(play=index)]
        assert play(bench, "crazy_eights", "rlc-no-precons", moves, depth=5) == (False, played)


def test_openspiel_crazy_eights_picks_a_dealer_and_puts_back_a_revealed_eight(bench):
    assert play(bench, "crazy_eights", "os-whitebox", chance(4, 0, 1, 2, 3)) == (True, 5)
    moves = chance(28, *range(14), 24, 24, 20)
    assert play(bench, "crazy_eights", "os-whitebox", moves, depth=7) == (False, 18)


def test_printing_a_game_in_which_card_zero_was_played_ends_the_input(bench):
    costly = VARIANTS["os-whitebox"].with_differences(frozenset({Difference.COSTLY_EXEC}))
    moves = [*chance(21, *range(14), 16), "[0]", "draw"]
    assert play(bench, "crazy_eights", "os-whitebox", moves, depth=5) == (False, 18)
    assert play(bench, "crazy_eights", costly, moves, depth=5) == (False, 17)
