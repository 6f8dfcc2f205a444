"""What the runtime offers a driver for checks and for going past bugs, through a driver in C."""

import subprocess
from pathlib import Path

import pytest

from gamefuzz.build.recipe import CC, CXX, Recipe
from gamefuzz.runtime.recipes import HEADERS, runtime_recipe
from gamefuzz.runtime.record import (
    Ending,
    TargetWarning,
    create_record,
    read_record,
    target_environment,
)
from gamefuzz.variants import VARIANTS

CALLS, SHALLOW_BUGS, DAMAGED_STACK = 1, 2, 3


@pytest.fixture
def run(builds, tmp_path):
    commands = (
        (CC, "-O2", "-fsanitize=fuzzer-no-link", "-c", "driver.c"),
        (CXX, "-no-pie", "-fsanitize=fuzzer", "driver.o", "runtime.o", "-o", "target"),
    )
    files = {**HEADERS, "driver.c": Path(__file__).with_name("probe_driver.c").read_bytes()}
    runtime = runtime_recipe(VARIANTS["os-whitebox"], {})
    binary = builds.make(Recipe("probe", commands, ("target",), files, (runtime,))) / "target"

    def run(*inputs, execs=None, traced=False, depth=CALLS, **settings):
        record, paths = tmp_path / "record", [tmp_path / str(at) for at in range(len(inputs))]
        create_record(record, 8192)
        for path, data in zip(paths, inputs, strict=True):
            path.write_bytes(data)
        environment = target_environment(record, depth=depth, cap_seconds=None, **settings)
        if traced:
            environment["GAMEFUZZ_INPUT"] = str(paths[0])
        arguments = ["-seed=1", f"-runs={execs}"] if execs else paths
        command = [binary, "-detect_leaks=0", *arguments]
        subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, timeout=300)
        return read_record(record)

    return run


@pytest.mark.parametrize("checks", [set(), {0}, {63}, {0, 63}])
def test_only_the_checks_asked_for_run(run, checks):
    assert run(b"c", checks=[*checks, *checks, 5]).checks_run == checks


def test_the_input_decides_a_sampled_check_and_a_trace_always_runs_it(run):
    inputs = [b"s" + bytes([tail]) for tail in range(192, 232)]
    sampled = [data for data in inputs if run(data).checks_run]
    assert 1 <= len(sampled) <= 12  # One in eight of 40.
    passed_over = [data for data in inputs if data not in sampled]
    assert not run(*reversed(passed_over)).checks_run
    assert run(*passed_over, sampled[0]).checks_run
    assert run(passed_over[0], traced=True).checks_run


def test_a_warning_is_kept_once_with_its_shortest_game(run):
    record = run(b"..1", b".12", b"...1", b"3" + b"." * 5000)
    assert record.ending is Ending.NONE
    assert record.warnings == (
        TargetWarning("w1", 2, b".12"),
        TargetWarning("w2", 3, b".12"),
        TargetWarning("w3", 1, None),
    )


def test_warnings_past_the_room_for_them_harm_nothing(run):
    record = run(b"0123456789")
    assert [each.text for each in record.warnings] == [f"w{number}" for number in range(8)]
    assert record.input == b"0123456789"


@pytest.mark.parametrize(
    ("data", "wanted", "state"),
    [(b"t", True, "two\nlines"), (b".", True, ""), (b"t", False, None), (b"l", True, "x" * 16383)],
    ids=["lines", "empty", "not wanted", "too long"],
)
def test_the_state_is_shown_when_wanted(run, data, wanted, state):
    record = run(data, wants_state=wanted, traced=True)
    assert (record.state, record.warnings) == (state, ())


def test_a_divergence_is_an_ending_of_its_own(run):
    record = run(b"d")
    assert (record.ending, record.message) == (Ending.DIVERGENCE, "they differ")
    assert (record.signature, record.stack) == (0, ())


def test_the_record_says_which_implementation_was_running(run):
    assert run(b"od").in_other
    assert not run(b"o", b"d").in_other


def test_known_failures_let_the_fuzzer_reach_the_bugs_behind_them(run):
    known, met = set(), []
    while (record := run(execs=3000, depth=SHALLOW_BUGS, known_failures=known)).ending:
        assert record.signature not in {0, *known}
        assert len(known) < 20
        known.add(record.signature)
        met.append(record.message.partition(" at pc")[0].partition(": bad move")[0])
    assert set(met) == {
        *("no move", "game.c:0", "game.c:1", "undo: wrong", "they differ", "the deep bug"),
        *("SIGSEGV (segmentation fault)", "SIGABRT (abort)"),
    }
    assert met.count("game.c:0") == 1  # Whatever the values in its message.
    assert record.execs == 3000
    assert 1500 < record.survived < 3000


def test_a_damaged_stack_does_not_lose_the_ending(run):
    for options in ({"traced": True}, {"known_failures": ()}):
        record = run(b"", depth=DAMAGED_STACK, **options)
        assert (record.ending, record.message) == (Ending.ASSERTION, "after the damage")
        assert record.stack or record.signature
