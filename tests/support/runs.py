"""Small experiments on a real RuleBook game, run through the real command."""

import json
import os
import subprocess
import sys

from gamefuzz.storage.journal import read_rows

# The bug needs `depth` sevens in a row. Depths from 100 have none, and 200 fails an assertion.
LOCK = """\
ext fun bug_depth() -> Int
ext fun planted_bug()

@classes
act play() -> Lock:
    frm streak = 0
    while true:
        act turn(Int digit) {digit >= 0, digit < 16}
        if digit == 7:
            streak = streak + 1
        else:
            streak = 0
        if bug_depth() == 200:
            assert(streak < 2, "two sevens")
        if streak == bug_depth() and streak < 100:
            planted_bug()
"""


class Lab:
    """A folder with a game, a config, results and a TMPDIR of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.config, self.out, self.scratch = folder / "lock.yaml", folder / "out", folder / "tmp"
        self.scratch.mkdir(parents=True)
        (folder / "lock.rl").write_text(LOCK)
        self.started = []

    def configure(self, depths, **keys):
        games = {"lock": {"rl": "lock.rl", "depths": depths}}
        config = {"cap": 120, "trials": 2, "variants": ["rlc-full"], "games": games, **keys}
        self.config.write_text(json.dumps(config))

    def start(self, *options, prefix=()):
        command = [sys.executable, "-m", "gamefuzz", "run", self.config, "--out", self.out]
        process = subprocess.Popen(
            [*prefix, *command, *options],
            env={**os.environ, "TMPDIR": str(self.scratch)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.started.append(process)
        return process

    def run(self, *options, prefix=()):
        process = self.start(*options, prefix=prefix)
        output, errors = process.communicate(timeout=600)
        assert "Traceback" not in errors, errors
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)

    def close(self):
        for process in self.started:
            with process:
                process.kill()

    @property
    def rows(self):
        return read_rows(self.out)

    @property
    def lines(self):
        journal = self.out / "trials.jsonl"
        return journal.read_bytes().splitlines() if journal.exists() else []

    @property
    def finds(self):
        return {key: row.execs for key, row in self.rows.items() if row.outcome == "found"}
