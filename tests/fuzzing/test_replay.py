import json

import pytest

import gamefuzz
from gamefuzz.errors import ExitCode
from support.hunts import FAULTS, NIM, command, edit, hunt


def found_in_a_copy(folder, original, **options):
    game = folder / original.name
    game.write_text(original.read_text())
    return game, hunt(game, folder / "out", **options).findings[0].path


@pytest.mark.parametrize(
    ("old", "new", "code", "words"),
    [
        ("act nim", "# A new line.\nact nim", 1, "nim.rl:16: Out of bounds"),
        ("Int[10]", "Int[20]", 0, "Fixed"),
        ("num_sticks <= 20", "num_sticks <= 10", 2, "move 1, `decide_num_sticks"),
        ("remaining_sticks > 0", "remaining_sticks > 5", 2, "move 8, the game is already over"),
        ("pick_up_sticks", "take", 2, "move 2, the game has no action pick_up_sticks"),
        ("turns + 1", "turns + 1 + 6 / (3 - turns) / 7", 1, "but another: a crash"),
    ],
)
def test_a_replay_sees_the_game_as_it_is_now(tmp_path, old, new, code, words):
    game, finding = found_in_a_copy(tmp_path, NIM)
    edit(game, old, new)
    replayed = gamefuzz.replay(finding)
    assert replayed.exit_code == code
    assert words in str(replayed)


def test_a_move_whose_check_failed_may_be_refused_once_fixed(tmp_path):
    game, finding = found_in_a_copy(tmp_path, FAULTS, depth=10)
    edit(game, "slot <= 5", "slot < 5")
    assert gamefuzz.replay(finding).exit_code == ExitCode.OK


def test_a_dead_end_is_fixed_by_a_way_out(tmp_path):
    game, finding = found_in_a_copy(tmp_path, FAULTS, depth=9)
    edit(game, ", door > power", "")
    assert gamefuzz.replay(finding).exit_code == ExitCode.OK


def test_an_experiments_finding_replays(tmp_path):
    config = tmp_path / "one.yaml"
    games = {"nim": {"rl": str(NIM.with_name("nim_benchmark.rl")), "depths": [3]}}
    config.write_text(json.dumps({"trials": 1, "variants": ["rlc-no-fsm"], "games": games}))
    gamefuzz.run(config, tmp_path / "results")
    (finding,) = tmp_path.glob("results/findings/**/*.json")
    assert "Reproduced: the planted bug after 4 moves" in str(gamefuzz.replay(finding))


@pytest.mark.parametrize("damage", ["no finding", "half a finding", "no game", "a broken game"])
def test_what_cannot_be_replayed_is_bad_input(tmp_path, damage):
    game, finding = found_in_a_copy(tmp_path, NIM)
    path = game if "game" in damage else finding
    if damage.startswith("no "):
        path.unlink()
    else:
        path.write_text(path.read_text()[:-9] + "(")
    run = command(tmp_path, "replay", finding)
    assert run.returncode == ExitCode.BAD_INPUT
    assert path.name in run.stderr
