"""Two OpenSpiel games that register the same name, and one against an RL game."""

import pytest

import gamefuzz
from gamefuzz.model.findings import FindingKind
from gamefuzz.targets.openspiel import stock
from support.hunts import edit, hunt, line_of

SOUND, FAULTY, RL = "duel.cc", "duel.cc(faulty=True)", "duel.rl"


def duel(versions, out, game, other, depth, **options):
    game, other = (versions / ("faulty" if it == FAULTY else "sound") / it for it in (game, other))
    return hunt(game, out, against=other, depth=depth, **options)


@pytest.mark.parametrize(
    ("game", "other", "depth", "words"),
    [
        (SOUND, FAULTY, 1, f"legal in {SOUND} but not in {FAULTY}\nthe move is `double [4]`"),
        (SOUND, FAULTY, 2, "the move is `bid 2 [2]` by player 1"),
        (SOUND, FAULTY, 3, f"the game is over in {FAULTY} but not in {SOUND}"),
        (SOUND, FAULTY, 4, f"[5, -5] in {SOUND}, [4, -4] in {FAULTY}"),
        (SOUND, FAULTY, 5, f"player 0 moves in {SOUND}, player 1 moves in {FAULTY}"),
        (SOUND, FAULTY, 6, f"`cast 0 [0]` has probability 0.5 in {SOUND}, 0.25 in {FAULTY}"),
        (FAULTY, RL, 4, f"[4, -4] in {FAULTY}, [5, -5] in {RL}"),
        (FAULTY, RL, 1, f"legal in {RL} but not in {FAULTY}\nthe move is `double {{}}`"),
        (RL, FAULTY, 2, f"legal in {RL} but not in {FAULTY}\nthe move is `bid {{second: 2}}`"),
    ],
)
def test_each_difference_is_found(versions, tmp_path, game, other, depth, words):
    (bug,) = duel(versions, tmp_path, game, other, depth, checks="none").findings
    assert bug.finding.kind is FindingKind.DIVERGENCE
    assert words in bug.finding.message


@pytest.mark.parametrize(
    ("game", "other", "depth"),
    [
        pytest.param(SOUND, FAULTY, 9, id="actions that trade numbers pair by name"),
        pytest.param(SOUND, FAULTY, 10, id="actions that are renamed pair by number"),
        pytest.param(RL, FAULTY, 99, id="moves with the same texts need no mapping"),
    ],
)
def test_games_with_the_same_rules_agree(versions, tmp_path, game, other, depth):
    result = duel(versions, tmp_path, game, other, depth, time=0.2)
    assert (result.exit_code, result.warnings) == (0, ())
    assert result.tally.longest_game == (8 if game == RL else 6)


@pytest.mark.parametrize(
    ("depth", "kind", "line"),
    [(7, FindingKind.ASSERTION, "SPIEL_CHECK_FALSE"), (8, FindingKind.CRASH, "volatile")],
)
def test_a_failure_of_the_other_game_names_its_own_line(versions, tmp_path, depth, kind, line):
    (bug,) = duel(versions, tmp_path, SOUND, FAULTY, depth).findings
    assert (bug.finding.kind, bug.finding.in_other) == (kind, True)
    assert bug.finding.location.endswith(f"faulty/{line_of(versions / 'faulty/duel.cc', line)}")
    assert gamefuzz.replay(bug.path).symptom.location == bug.symptom.location


def test_a_rule_bug_in_an_edited_game_shows_against_the_stock_one(tmp_path):
    edited = tmp_path / "tic_tac_toe.cc"
    edited.write_text((stock.site() / stock.games()["tic_tac_toe"]).read_text())
    edit(edited, "num_moves_ == kNumCells", "num_moves_ == kNumCells - 1")
    (bug,) = hunt(edited, tmp_path / "out", against="openspiel:tic_tac_toe").findings
    assert (bug.finding.kind, len(bug.finding.moves)) == (FindingKind.DIVERGENCE, 8)
    assert "over in tic_tac_toe.cc but not in openspiel:tic_tac_toe" in bug.finding.message
