"""The games that the tests of `fuzz` and `replay` hunt in."""

import subprocess
import sys
from pathlib import Path

import gamefuzz
from gamefuzz.paths import shipped

GAMES = Path(__file__).parents[1] / "fuzzing" / "games"
FAULTS = GAMES / "faults.rl"
LAYERS = GAMES / "layers.rl"
UNRULY = GAMES / "unruly.cc"
NIM = shipped("games/examples/nim.rl")
NO_FAULT = 99
COMMAND = (sys.executable, "-m", "gamefuzz")


def hunt(game, out, **options):
    """Time and limits are ample, so that a busy machine changes nothing."""
    ample = {"time": 300, "shrink_time": 300, "hang_limit": 300, "seed": 1}
    return gamefuzz.fuzz(game, out, **(ample | options))


def command(folder, *arguments):
    run = subprocess.run(
        [*COMMAND, *map(str, arguments)], cwd=folder, capture_output=True, text=True, check=False
    )
    assert "Traceback" not in run.stderr, run.stderr
    return run


def line_of(path, text):
    """`name:line` of the one line that holds the text."""
    (number,) = (n for n, line in enumerate(path.read_text().split("\n"), 1) if text in line)
    return f"{path.name}:{number}"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
