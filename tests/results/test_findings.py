import json
import shutil
from dataclasses import replace

import pytest

from gamefuzz.errors import InputError
from gamefuzz.model.findings import Finding, FindingKind
from gamefuzz.model.games import OpenSpielSource, RuleBookSource, shipped_games
from gamefuzz.storage.findings import load_finding, save_finding


def finding(source):
    moves = ("take(1)", "say(é)")
    return Finding(
        "nim", source, "rlc-full", 2, FindingKind.ASSERTION, moves, b"\xff\0", location="a:3"
    )


def test_a_finding_moves_with_its_project(tmp_path):
    def source(project):
        return RuleBookSource(project / "src/nim.rl", (project / "lib",), "nim(12)")

    save_finding(finding(source(tmp_path / "old")), tmp_path / "old/findings/a.1.json")
    assert str(tmp_path) not in (tmp_path / "old/findings/a.1.json").read_text()
    shutil.move(tmp_path / "old", tmp_path / "new")
    for name in ("a.1.json", "a.1.input"):
        assert load_finding(tmp_path / "new/findings" / name) == finding(source(tmp_path / "new"))


@pytest.mark.parametrize(
    "source", [shipped_games()["blackjack"].rl, OpenSpielSource(spec="go(board_size=5)")]
)
def test_a_shipped_or_stock_game_needs_no_path(tmp_path, source):
    save_finding(finding(source), tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text())["source"]["path"] is None
    assert load_finding(tmp_path / "a.json") == finding(source)


def test_a_finding_keeps_its_circumstances(tmp_path):
    hang = replace(
        finding(OpenSpielSource(spec="go")),
        in_precondition=True,
        hang_limit_seconds=0.5,
        memory_limit_mb=64,
    )
    save_finding(hang, tmp_path / "a.json")
    assert load_finding(tmp_path / "a.json") == hang


def test_the_moves_outlive_the_input(tmp_path):
    save_finding(finding(OpenSpielSource(spec="go")), tmp_path / "a.json")
    (tmp_path / "a.input").unlink()
    loaded = load_finding(tmp_path / "a.json")
    assert (loaded.input, len(loaded.moves)) == (None, 2)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "upgrade gamefuzz"),
        ({"format": None}, "no format number"),
        ({"depth": 0}, "depth"),
        ({"source": {}}, "names no game"),
        ({"source": {"shipped": "blackjak"}}, "did you mean blackjack"),
    ],
)
def test_a_bad_finding_is_refused(tmp_path, change, cause):
    path = tmp_path / "a.json"
    save_finding(finding(OpenSpielSource(spec="go")), path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=cause):
        load_finding(path)
