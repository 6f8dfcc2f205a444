"""How a RuleBook frame is copied and read for a search of states."""

import subprocess
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from gamefuzz.build.recipe import CC, Recipe
from gamefuzz.model.games import RuleBookSource
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.runtime.recipes import runtime_link_flags
from gamefuzz.runtime.record import Ending, create_record, read_record, target_environment
from gamefuzz.targets.linking import runtime_of
from gamefuzz.targets.rulebook.checks import CHECKS
from gamefuzz.targets.rulebook.program import program
from gamefuzz.variants import VARIANTS

HOARD = RuleBookSource(Path(__file__).with_name("games") / "hoard.rl")
RANDOM = VARIANTS["rlc-random"]
STEPPED = replace(VARIANTS["rlc-explore"], checks=frozenset(each.name for each in CHECKS))
MOVES = 36


def copier(builds, source):
    """AddressSanitizer's allocator sees any block that is freed twice."""
    game, runtime = program(builds, source, STEPPED, Sanitizer.NONE), runtime_of(RANDOM)
    needs = (*game.objects, runtime)
    command = (CC, "-no-pie", "-fsanitize=address", "copier.c", *(it.outputs[0] for it in needs))
    command += (*game.link_flags, *runtime_link_flags(RANDOM), "-lm")
    command += ("-Wl,--defsym=LLVMFuzzerMutate=0", "-o", "copier")
    files = {name: data for name, data in runtime.files.items() if name.endswith(".h")}
    files["copier.c"] = Path(__file__).with_name("copier.c").read_bytes()
    return builds.make(Recipe("test", (command,), ("copier",), files, needs)) / "copier"


@pytest.fixture
def run(builds, tmp_path):
    def run(source, mode, games=1, depth=100):
        create_record(record := tmp_path / "record", 0)
        environment = target_environment(
            record, depth=depth, cap_seconds=None, checks=range(len(CHECKS))
        )
        done = subprocess.run(
            [copier(builds, source), mode, str(games), str(MOVES)],
            env=environment,
            capture_output=True,
            text=True,
        )
        assert done.stderr == ""
        return done.stdout.splitlines(), read_record(record)

    return run


def test_games_played_through_copies_are_the_same_and_pass_their_checks(run):
    (plain, _), (copied, record) = (run(HOARD, mode, games=5) for mode in ("plain", "copies"))
    assert len(plain) == 5 * MOVES
    assert copied == plain
    assert (record.ending, list(record.warnings)) == (Ending.NONE, [])


def test_a_copy_is_checked(run):
    lines, record = run(HOARD, "copies", depth=5)
    assert record.message.startswith("invariant: the invariant of Game")
    assert len(lines) == 12


def test_every_value_of_the_frame_has_a_slot_that_it_keeps(run):
    states = [list(map(int, line.split())) for line in run(HOARD, "plain")[0]]
    last = states[-1]
    lamps = [value - 100 for value in last if 100 <= value < 109]
    assert len(lamps) == 12
    assert last[1:11] == [11, *(lamps.count(lamp) % 2 for lamp in range(9))]
    assert {value for value in last if 700 <= value < 712} == set(
        {lamp: 700 + index for index, lamp in enumerate(lamps)}.values()
    )
    assert last.count(ord("x")) == 23
    for index, lamp in enumerate(lamps):
        state = states[3 * index + 1]
        assert state[last.index(100 + lamps[0])] == 100 + lamps[0]
        assert [value for value in state if 500 <= value < 509] == [500 + lamp] * (1 - lamp % 2)
    # The array that is too long for the slots is hashed, and changes with each lamp.
    assert len(last) < 1000
    hashed = [state[len(states[0]) - 1] for state in states]
    assert [one != other for one, other in pairwise(hashed)] == ([True, False, False] * 12)[:-1]


def test_a_game_with_a_pointer_of_its_own_is_searched_without_copies(bench, run):
    source = bench.write("""
    cls Raw:
        OwningPtr<Int> cell
    act play() -> Game:
        frm raw : Raw
        frm steps = 7
        raw.cell = __builtin_malloc_do_not_use<Int>(1)
        raw.cell[0] = 0
        while raw.cell[0] < 16:
            act climb(Int rung) {rung >= 0, rung < 9}
            if rung != (steps * steps) % 9:
                __builtin_free_do_not_use(raw.cell)
                return
            raw.cell[0] = raw.cell[0] + 1
            steps = steps + 1
        planted_bug()
    """)
    assert run(source, "plain")[0][0] == "1 7 "
    assert run(source, "copies")[0] == ["no copy"]
    record = bench.fuzz(bench.build(source, STEPPED), 200)
    assert (record.ending, record.longest_game) == (Ending.PLANTED_BUG, 16)
