"""Line coverage, on games whose lines say in a comment whether they can run."""

import random
import re
from pathlib import Path

import pytest

from gamefuzz.model.games import OpenSpielSource, RuleBookSource
from gamefuzz.model.limits import Limits
from gamefuzz.variants import VARIANTS
from gamefuzz.workflows.fuzzing.coverage import line_coverage

GAMES = Path(__file__).with_name("games")
INPUTS = [random.Random(seed).randbytes(40) for seed in range(100)]
LIMITS = Limits(move_seconds=60)


@pytest.fixture(autouse=True)
def in_the_games_folder(monkeypatch):
    monkeypatch.chdir(GAMES)


def marked(file):
    """Whether each line with a mark can run."""
    lines = enumerate((GAMES / file).read_text().splitlines(), 1)
    marks = {
        number: re.search(r"(?:#|//) (The next line )?(runs|never)$", line)
        for number, line in lines
    }
    return {at + bool(mark[1]): mark[2] == "runs" for at, mark in marks.items() if mark}


def ran(counts):
    return {line: count > 0 for line, count in counts.items()}


def measure(builds, path, inputs=INPUTS, limits=LIMITS):
    return line_coverage(builds, RuleBookSource(path), VARIANTS["rlc-exact"], inputs, limits)


def test_a_dead_branch_is_the_one_line_that_never_ran(builds):
    coverage = measure(builds, GAMES / "dead_branch.rl", [bytes(8), bytes([1] * 8)])
    assert [(str(each), each.code) for each in coverage.never_ran] == [
        ("dead_branch.rl:9", "total = total * 2")
    ]
    # Two games of three rolls, and the empty input, which starts a third.
    counts = {3: 3, 4: 3, 5: 3, 6: 6, 7: 6, 8: 6, 9: 0, 10: 6}
    rows = "".join(f"DA:{line},{count}\n" for line, count in counts.items())
    assert coverage.lcov() == f"TN:\nSF:dead_branch.rl\n{rows}LF:8\nLH:7\nend_of_record\n"
    assert (coverage.lines_run, coverage.lines_total) == (7, 8)


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_every_rulebook_statement_is_counted_past_inputs_that_fail(builds, tmp_path, line_end):
    for file in ("statements.rl", "dice.rl"):
        text = (GAMES / file).read_bytes().replace(b"\n", line_end)
        (tmp_path / file).write_bytes(text)
    coverage = measure(builds, tmp_path / "statements.rl")
    assert {file: ran(counts) for file, counts in coverage.counts.items()} == {
        str(tmp_path / file): marked(file) for file in ("statements.rl", "dice.rl")
    }


def test_an_input_that_hangs_counts_up_to_there(builds, bench):
    source = bench.write("""
        act play() -> Game:
            act choose(Bool stall)
            while stall:
                stall = true
            act finish()
    """)
    inputs = [b"\xff", b"\x00"]
    coverage = measure(builds, source.path, inputs, Limits(move_seconds=0.5))
    assert (coverage.lines_total, coverage.never_ran) == (4, ())


def test_an_openspiel_game_is_counted_in_its_own_files(builds):
    source = OpenSpielSource(GAMES / "sticks.cc")
    coverage = line_coverage(builds, source, VARIANTS["os-whitebox"], INPUTS, LIMITS)
    assert set(coverage.counts) == {"sticks.cc", "sticks.h"}
    for file, counts in coverage.counts.items():
        assert marked(file).items() <= ran(counts).items()
    assert "}" not in [place.code for place in coverage.never_ran]
