"""Coverage over time, on games whose branches are known."""

import re
import subprocess
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import pytest

from gamefuzz import plugins
from gamefuzz.build.recipe import CXX, Recipe
from gamefuzz.config.experiment import Cell
from gamefuzz.execution.batches import Replayer
from gamefuzz.execution.kept import KeptInput
from gamefuzz.execution.replay import trace_input
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.model.games import Game, OpenSpielSource, RuleBookSource
from gamefuzz.model.goals import Goal
from gamefuzz.model.limits import Limits
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.edges import guarded_object
from gamefuzz.targets.linking import build_target
from gamefuzz.variants import VARIANTS
from gamefuzz.workflows.benchmark.coverage import build_meter

GAMES = Path(__file__).with_name("games")
DOORS = Game("doors", rl=RuleBookSource(GAMES / "doors.rl"))
STICKS = Game("sticks", openspiel=OpenSpielSource(path=GAMES / "sticks.cc"))
POSSIBLE_ANSWERS = [(branch, answer) for branch in range(4) for answer in (0, 1)]
ODD_DOORS_FAIL = 2


def answers(door):
    """What each `if` of doors.rl says."""
    return set(enumerate([door < 100, door % 16 == 3, door == 77, door == 200, door > 255]))


def bug_at(branch, answer):
    return 100 + 2 * branch + answer


def never():
    return False


class Rig:
    """A cell's target and its meter."""

    def __init__(self, builds, game, name, engine="libfuzzer"):
        def build(cell):
            return build_target(builds, game, cell.variant, plugins.engines().parts[cell.engine])

        variant = VARIANTS[name]
        cell = Cell(game, name, variant, engine, variant.options.get(engine, {}), (1,), 1)
        self.target = build(cell)
        self.meter = build_meter(builds, cell, Goal(coverage=True), build)
        self.job = Job(self.target.binary, engine, cell.search(5), 1, Limits(60, 20))
        self.job = replace(self.job, keeps_inputs=True, plays_alone=variant.plays_alone)

    def games(self, count):
        """A job of random play that ends after so many games."""
        return replace(self.job, environment={"GAMEFUZZ_STOP_GAME": str((5 << 32) + count)})

    def measure(self, job):
        seen = supervise(job)
        end = (seen.record.ended_ns - seen.record.started_ns) / 1e9, seen.record.execs
        corpus = self.meter.corpus(job, seen.kept, end, never)
        points = self.meter.points(job, corpus, end, never)
        assert points[-1][:2] == pytest.approx(end, abs=1e-6)
        assert [it.seconds for it in points] == sorted(it.seconds for it in points)
        return corpus, points

    def door(self, data):
        moves = trace_input(self.target.binary, self.target.notation, data, depth=1).moves
        return int(re.search(r"\d+", moves[0])[0]) if moves else None


def growth(points):
    """The edges gained since the first of the points, by the execs at which they were."""
    return {it.execs: it.edges - points[0].edges for it in points}


@pytest.mark.parametrize("engine", ["libfuzzer", "aflpp"])
def test_random_play_gains_each_edge_in_the_first_game_that_takes_it(builds, engine):
    rig = Rig(builds, DOORS, "rlc-random", engine)
    # A planted bug tells in which game an answer is first given, with no use of coverage.
    plain = replace(rig.job, keeps_inputs=False)
    firsts = [supervise(replace(plain, depth=bug_at(*it))).record.execs for it in POSSIBLE_ANSWERS]
    assert max(firsts) > 200, "the last is not among the games that the trial itself writes down"
    expected = {execs: sum(1 < it <= execs for it in firsts) for execs in (*firsts, 5000)}
    assert growth(rig.measure(rig.games(5000))[1]) == expected


@pytest.mark.parametrize("engine", ["libfuzzer", "aflpp"])
def test_a_fuzzer_gains_an_edge_for_each_new_answer_of_its_corpus(builds, engine):
    rig = Rig(builds, DOORS, "rlc-full", engine)
    corpus, points = rig.measure(replace(rig.job, depth=bug_at(2, 1)))
    games = [(it.execs, door) for it in corpus if (door := rig.door(it.data)) is not None]
    *games, (last_exec, last_door) = games
    assert last_door == 77, "the input that found the bug is kept"
    seen = list(accumulate((answers(door) for _, door in games), set.union))
    expected = {}
    for (execs, _), so_far in zip(games, seen, strict=True):
        expected.setdefault(len(so_far) - len(seen[0]), execs)
    between = [it for it in points if games[0][0] <= it.execs < last_exec]
    assert len(between) > 1
    assert growth(between) == {execs: gain for gain, execs in expected.items()}
    assert points[-1].edges > between[-1].edges


def test_the_same_moves_count_the_same_whichever_variant_decoded_them(builds):
    def edges(name, data):
        rig = Rig(builds, DOORS, name)
        assert rig.door(data) == 77
        return rig.meter.points(
            rig.job, [KeptInput(0.5, 1, 0 if name == "rlc-stock" else 1, data)], (1, 9), never
        )

    stock = edges("rlc-stock", bytes(8) + (77).to_bytes(8, "little"))
    assert stock == edges("rlc-full", bytes([77]))
    assert [it[:2] for it in stock] == [(0.5, 1), (1, 9)]


@pytest.mark.parametrize("variant", ["rlc-full", "rlc-random"])
def test_keeping_inputs_changes_no_count(builds, variant):
    job = replace(Rig(builds, DOORS, variant).job, depth=bug_at(3, 1))
    kept, plain = (supervise(replace(job, keeps_inputs=it)) for it in (True, False))
    assert kept.record.ending is Ending.PLANTED_BUG
    assert (kept.record.execs, kept.record.moves) == (plain.record.execs, plain.record.moves)
    assert (kept.kept[-1].data, plain.kept) == (plain.record.input, ())


def test_games_after_a_failure_count_too(builds):
    rig = Rig(builds, DOORS, "rlc-random")
    job = replace(rig.games(5000), depth=ODD_DOORS_FAIL, known_failures=frozenset())
    job = replace(job, known_failures=frozenset({supervise(job).record.signature}))
    corpus, points = rig.measure(job)
    whole = rig.measure(rig.games(5000))[1]
    assert points[-1].execs == 5000
    assert {it.execs for it in whole} <= {it.execs for it in points}
    assert 77 in (rig.door(it.data) for it in corpus if it.execs in growth(points))


def test_random_play_has_no_instrumentation_unless_a_part_is_the_user_s(builds):
    def has_counters(variant):
        binary = build_target(builds, DOORS, variant, plugins.engines().parts["libfuzzer"]).binary
        return b"\0__sancov_cntrs\0" in binary.read_bytes()

    random = VARIANTS["rlc-random"]
    assert (has_counters(random), has_counters(random.instrumented())) == (False, True)
    assert replace(random, mutator=None).is_instrumented


def test_an_openspiel_game_counts_its_own_branches_and_no_others(builds):
    rig = Rig(builds, STICKS, "os-whitebox")
    replayer = Replayer(rig.job, never)
    # Each bit is a move. Those beyond the trial's count of moves are left out.
    assert replayer.scripts([(b"\x02", 9), (b"\x02", 1)]) == [b"[0]\n[1]\n[0]\n[0]\n", b"[0]\n"]
    scripts = [b"[0]\n", b"[0]\n", b"[0]\n[1]\n", b"[0]\n[0]\n", b"[1]\n"]
    gains = list(replayer.first_takers(rig.meter.common[0], scripts).values())
    # Only `case 3` is new: its block, and the one after its call, since that call may throw.
    assert [gains.count(position) for position in range(1, 5)] == [0, 0, 2, 0]


def test_a_function_that_two_units_share_has_one_set_of_edges(builds):
    shared = "inline int Sign(int n) { if (n < 0) return -1; return 1; }\n"
    sources = {
        "a": "int A(int n) { return Sign(n); }",
        "b": "int A(int); int main(int n, char**) { return A(-n) + Sign(-n) + 2; }",
    }
    objects = []
    for name, text in sources.items():
        flags = ("-O2", "-S", "-emit-llvm", "-g1", "-Xclang", "-disable-llvm-passes")
        files = {"unit.cc": (shared + text).encode()}
        front_end = Recipe(name, ((CXX, *flags, "unit.cc"),), ("unit.ll",), files)
        ir = (builds.make(front_end) / "unit.ll").read_bytes()
        objects.append(guarded_object(name, f"{name}.o", ir, lambda _, line: line == 1))
    hooks = b"""#include <stdio.h>
        extern "C" void __sanitizer_cov_trace_pc_guard_init(int*, int*) {}
        extern "C" void __sanitizer_cov_trace_pc_guard(int* guard) { printf("%p\\n", guard); }"""
    command = (CXX, "a.o", "b.o", "hooks.cc", "-o", "both")
    both = Recipe("both", (command,), ("both",), {"hooks.cc": hooks}, tuple(objects))
    taken = subprocess.check_output(builds.make(both) / "both").split()
    # Each call takes the entry, the true branch and the return.
    assert (len(taken), len(set(taken))) == (6, 3)
