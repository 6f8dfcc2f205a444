"""Plays the RL and OpenSpiel versions of a game in step, and checks at every step that they agree.

Each side is the real game behind a small referee, which offers every move that the game accepts.
"""

import subprocess
from contextlib import contextmanager
from pathlib import Path

from gamefuzz.build.recipe import COVERAGE, CXX, RLC, RLC_LIB, Recipe
from gamefuzz.model.games import shipped_games
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.runtime.recipes import HEADERS
from gamefuzz.targets.openspiel import core
from gamefuzz.targets.openspiel.program import program
from gamefuzz.variants import VARIANTS

REFEREES = Path(__file__).parents[1] / "openspiel" / "referees"

# Each RL action, in its referee's order, as the OpenSpiel actions that it stands for. An RL move
# that takes a card is two there: the player's choice, then chance's.
CARD = "rank {0} suit {1}"
MOVES = {
    "blackjack": [("rank {0}",), ("rank {0}",), ("hit", "rank {0}"), ("rank {0}",), ("stand",)],
    "tic_tac_toe": [("mark {0} {1}",)],
    "crazy_eights": [
        (CARD,),
        (CARD,),
        ("starter {0}",),
        ("draw", CARD),
        (f"play {CARD}",),
        ("suit {0}",),
        ("pass",),
    ],
}


def build_referees(builds, name):
    game = shipped_games()[name]
    files = {file.name: file.read_bytes() for file in REFEREES.iterdir()}
    checks = ("-O2", "--emit-precondition-checks", "--emit-bound-checks")
    rulebook = Recipe(
        f"the RL referee of {name}",
        (
            (RLC, f"referee_{name}.rl", "--compile", *checks, "-o", "game.o"),
            (CXX, "-no-pie", "game.o", f"{RLC_LIB}/libruntime.a", "-xc", "rulebook.c", "-o", "rl"),
        ),
        ("rl",),
        {**files, game.rl.path.name: game.rl.path.read_bytes()},
    )
    main = Recipe(
        "the OpenSpiel referee",
        ((CXX, *core.FLAGS, *core.USE_HEADER, "-c", "openspiel.cc"),),
        ("openspiel.o",),
        {**HEADERS, "openspiel.cc": files["openspiel.cc"]},
        (core.precompiled_header(()),),
    )
    rules = program(builds, game.openspiel, VARIANTS["os-whitebox"], Sanitizer.NONE).objects[0]
    needs = (rules, main, *core.libraries())
    objects = (output for need in needs for output in need.outputs)
    link = (CXX, "-no-pie", COVERAGE, *objects, *core.LINK_FLAGS, "-o", "os")
    openspiel = Recipe(f"the OpenSpiel referee of {name}", (link,), ("os",), needs=needs)
    return builds.make(rulebook) / "rl", builds.make(openspiel) / "os"


class Side:
    def __init__(self, process):
        self._process = process
        self._listen()

    def _listen(self):
        self.offers = []
        while (line := self._process.stdout.readline().strip()) not in ("?", "over", "bug"):
            assert line, "the game crashed"
            self.offers.append(line)
        self.ending = None if line == "?" else line

    def send(self, move):
        print(move, file=self._process.stdin, flush=True)
        self._listen()


class Table:
    def __init__(self, name, rulebook, openspiel):
        self._forms, self._rulebook, self._openspiel = MOVES[name], rulebook, openspiel
        self._compare()

    def _compare(self):
        assert self._rulebook.ending == self._openspiel.ending
        self.ending = self._rulebook.ending
        self._replies = []
        for line in self._rulebook.offers:
            action, argument, *meaning = line.split()
            steps = tuple(step.format(*meaning) for step in self._forms[int(action)])
            self._replies.append((steps, f"{action} {argument}"))
        self.legal = sorted(steps for steps, _ in self._replies)
        assert bool(self.legal) != bool(self.ending)
        single = [steps[0] for steps in self.legal if len(steps) == 1]
        choices = {steps[0] for steps in self.legal if len(steps) == 2}
        assert self._openspiel_texts() == sorted([*single, *choices])

    def _openspiel_texts(self):
        return sorted(line.partition(" ")[2] for line in self._openspiel.offers)

    def _send_openspiel(self, text):
        offers = (line.partition(" ") for line in self._openspiel.offers)
        self._openspiel.send(next(number for number, _, offered in offers if offered == text))

    def play(self, *steps):
        assert steps in self.legal
        self._rulebook.send(next(reply for move, reply in self._replies if move == steps))
        self._send_openspiel(steps[0])
        if len(steps) == 2:
            assert self._openspiel_texts() == [m[1] for m in self.legal if m[0] == steps[0]]
            self._send_openspiel(steps[1])
        self._compare()


@contextmanager
def open_table(name, referees, depth):
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([referees[0]], env={"DEPTH": str(depth)}, **options) as rulebook,
        subprocess.Popen([referees[1]], env={"DEPTH": str(depth)}, **options) as openspiel,
    ):
        yield Table(name, Side(rulebook), Side(openspiel))
