"""Two versions of an RL game, with all their names in common."""

import json
import shutil

import pytest

import gamefuzz
from gamefuzz.errors import InputError
from gamefuzz.model.findings import FindingKind
from support.hunts import command, edit, hunt, line_of

SOUND, FAULTY = "sound/market.rl", "faulty/market.rl"


def found(versions, out, game, other, depth, **options):
    options = {"against": versions / other, "depth": depth, "checks": "none", **options}
    (bug,) = hunt(versions / game, out, **options).findings
    return bug


def test_a_divergence_is_shrunk_replayed_and_then_shown_as_fixed(versions, tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    for name in ("nim_old.rl", "nim_new.rl"):
        shutil.copy(versions / "sound" / name, project)
    run = command(project, "fuzz", "nim_new.rl", "--against", "nim_old.rl", "--seed", 1, "--json")
    outcome = json.loads(run.stdout)
    (finding,) = outcome["findings"]
    assert (run.returncode, outcome["against"], finding["kind"]) == (1, "nim_old.rl", "divergence")
    assert (finding["moves"], finding["state_after"]) == (["take {n: 3}"] * 3, "sticks: 3")

    moved = project.rename(tmp_path / "moved")
    replayed = gamefuzz.replay(moved / finding["path"])
    assert replayed.exit_code == 1
    assert (
        "a move is legal in nim_old.rl but not in nim_new.rl\n"
        "    the move is `take {n: 3}`\n"
        "    nim_new.rl offers `take {n: 1}`, `take {n: 2}`\n"
    ) in str(replayed)

    edit(moved / "nim_new.rl", "n < sticks or n == 1", "n <= sticks")
    replayed = gamefuzz.replay(moved / finding["path"])
    assert (replayed.exit_code, "Fixed" in str(replayed)) == (0, True)

    (moved / "nim_old.rl").unlink()
    with pytest.raises(InputError, match=r"nim_old\.rl"):
        gamefuzz.replay(moved / finding["path"])


@pytest.mark.parametrize(("game", "other"), [(SOUND, FAULTY), (FAULTY, SOUND)])
@pytest.mark.parametrize(
    ("depth", "legal_in", "move"),
    [
        pytest.param(1, FAULTY, "buy {lot: {good: wool, amount: 3}}", id="a listed move"),
        pytest.param(2, FAULTY, "bid {price: 5000000000}", id="the end of a huge range"),
        pytest.param(3, SOUND, "bid {price: 123456789}", id="a hole in a huge range"),
        pytest.param(4, FAULTY, "sign {code: 31313131313}", id="a value that no bound shows"),
        pytest.param(10, SOUND, "weight: 0.5, tag: ", id="a string, a float and an alternative"),
        pytest.param(11, SOUND, "wool], seals: [false, true]}", id="a vector and an array"),
    ],
)
def test_a_move_that_only_one_accepts_is_found_from_either_side(
    versions, tmp_path, game, other, depth, legal_in, move
):
    finding = found(versions, tmp_path, game, other, depth).finding
    headline, details = finding.message.split("\n", 1)
    assert (finding.kind, finding.moves) == (FindingKind.DIVERGENCE, ())
    assert headline.startswith(f"a move is legal in {legal_in} but not in ")
    assert move in details


@pytest.mark.parametrize(
    ("depth", "words", "moves"),
    [
        (5, f"the game is over in {SOUND} but not in {FAULTY}", 4),
        (6, f"\n[0, 7] in {SOUND}, [0, 0.5] in {FAULTY}", 4),
        (7, f"\nplayer 1 moves in {SOUND}, player 0 moves in {FAULTY}", 3),
    ],
)
def test_the_ending_the_score_and_the_player_are_compared(versions, tmp_path, depth, words, moves):
    finding = found(versions, tmp_path, SOUND, FAULTY, depth).finding
    assert (finding.kind, len(finding.moves)) == (FindingKind.DIVERGENCE, moves)
    assert words in finding.message


def test_scores_that_differ_by_rounding_alone_are_no_finding(versions, tmp_path):
    result = hunt(
        versions / SOUND, tmp_path, against=versions / FAULTY, depth=13, time=0.3, checks="none"
    )
    assert (result.exit_code, result.tally.longest_game) == (0, 4)
    assert f"Played in step with {FAULTY}." in str(result)


@pytest.mark.parametrize(
    ("game", "other", "depth", "line", "words"),
    [
        (SOUND, FAULTY, 8, "too much wine", "too much wine"),
        (FAULTY, SOUND, 8, "too much wine", "too much wine"),
        (SOUND, FAULTY, 12, "act count", "whether `count {shelf: 3}` is legal"),
    ],
)
def test_a_failure_is_the_other_games_only_if_it_fails_alone(
    versions, tmp_path, game, other, depth, line, words
):
    bug = found(versions, tmp_path, game, other, depth)
    assert (bug.finding.kind, bug.finding.in_other) == (FindingKind.ASSERTION, game == SOUND)
    assert bug.finding.location.endswith(f"faulty/{line_of(versions / FAULTY, line)}")
    assert words in bug.finding.message
    assert ("in the other game" in str(gamefuzz.replay(bug.path))) == (game == SOUND)


def test_a_hang_in_the_other_game_is_its_own(versions, tmp_path):
    finding = found(versions, tmp_path, SOUND, FAULTY, 9, hang_limit=1, shrink_time=0.01).finding
    assert (finding.kind, finding.in_other) == (FindingKind.HANG, True)


def test_enums_pair_by_name_and_arguments_by_position(tmp_path):
    for name, members, argument in (("old", "red blue", "n"), ("new", "grey blue red", "amount")):
        (tmp_path / f"{name}.rl").write_text(
            "enum Colour:\n"
            + "".join(f"    {member}\n" for member in members.split())
            + "act start(frm Int turns) -> Game:\n"
            + f"    act paint(Colour colour, Int {argument}) "
            + f"{{{argument} > turns, colour.value == Colour::red.value}}\n"
        )
    options = {"against": tmp_path / "old.rl", "entry": "start(3)", "time": 0.2}
    result = hunt(tmp_path / "new.rl", tmp_path / "out", **options)
    assert (result.exit_code, result.tally.longest_game) == (0, 1)
