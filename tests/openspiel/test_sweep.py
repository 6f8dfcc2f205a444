"""The sweep's use of pyspiel as a second opinion, and the page that is made from its rows."""

import importlib
from pathlib import Path

import pytest

from gamefuzz.targets.openspiel.checks import CHECKS

ROOT = Path(__file__).parents[2]
WIN = [0, 3, 1, 4, 2]


@pytest.fixture
def benchmark(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    return importlib.import_module


@pytest.mark.parametrize(
    ("spec", "moves", "message", "is_confirmed"),
    [
        ("clobber", [10], "undo: after undoing the last move, MoveNumber() differs", True),
        ("clobber", [10], "undo: after undoing the last move, ToString() differs", False),
        ("clobber", [0], "undo: after undoing the last move, MoveNumber() differs", False),
        ("clobber(rows=1)", [], "open_spiel/spiel_utils.cc:60: bases[i] > 1", True),
        ("clobber(rows=1)", [], "open_spiel/spiel_utils.cc:60: another_condition", False),
        ("tic_tac_toe", WIN, "dead-end: the game is not over", False),
        ("tic_tac_toe", WIN, "returns: the return of player 0 is 2", False),
    ],
)
def test_only_the_same_failure_confirms_a_finding(
    benchmark, tmp_path, spec, moves, message, is_confirmed
):
    found = benchmark("openspiel_scripts").confirm(spec, moves, None, message, str(tmp_path))
    assert bool(found.symptom) is is_confirmed


def test_every_script_passes_on_a_sound_game(benchmark):
    scripts = benchmark("openspiel_scripts")
    for key, test in scripts._TESTS.items():
        if "identical" not in key:
            is_about_chance = (
                key.startswith(("probabilities", "chance-outcomes")) or "Chance" in key
            )
            is_about_end = key.startswith(("returns", "utility-sum"))
            moves = [0] if is_about_chance else [0, 1, 0, 0] if is_about_end else [0, 1, 0]
            exec(scripts._script("kuhn_poker", moves, test, "LegalActions()"), {})


def test_the_page_of_defects_is_made_from_the_committed_rows(benchmark):
    defects = benchmark("openspiel_defects")
    assert defects.PAGE.read_text() == defects.page(defects.read_rows(defects.ROWS))


def test_the_manual_lists_every_check():
    manual = (ROOT / "docs" / "openspiel.md").read_text()
    assert [check.name for check in CHECKS if f"\n| `{check.name}` |" not in manual] == []
