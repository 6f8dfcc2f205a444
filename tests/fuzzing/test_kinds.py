"""Each kind of finding is found, shrunk, located and replayed; and what is no finding is not."""

import pytest

import gamefuzz
from gamefuzz.errors import ExitCode
from support.hunts import FAULTS, NO_FAULT, UNRULY, command, hunt, line_of

SET_OFF = ("arm {}", "fire {power: 5}")
FIRE = "act fire("


def only_finding(result):
    (catch,) = result.findings
    assert result.exit_code == gamefuzz.replay(catch.path).exit_code == ExitCode.FLAGGED
    return catch.finding


@pytest.mark.parametrize(
    ("depth", "options", "kind", "words", "line"),
    [
        (1, {}, "assertion", "too much power", '"too much power"'),
        (2, {}, "assertion", "precondition", "fun halve"),
        (3, {}, "assertion", "Out of bounds", "slots[power]"),
        (4, {}, "assertion", "stdlib/collections/vector.rl:", "pile.get(power)"),
        (5, {}, "crash", "SIGFPE", "power / pile.size()"),
        (6, {"hang_limit": 0.5}, "hang", "within 0.5 s", FIRE),
        (7, {"memory_limit": 100}, "out_of_memory", "100 MB", FIRE),
        (8, {}, "planted_bug", "planted", "  planted_bug()"),
        (9, {}, "dead_end", "no legal move", FIRE),
        (9, {"variant": "rlc-full"}, "dead_end", "no legal move", FIRE),
        (1, {"variant": "blackbox"}, "assertion", "too much power", '"too much power"'),
    ],
)
def test_rulebook(tmp_path, depth, options, kind, words, line):
    finding = only_finding(hunt(FAULTS, tmp_path, depth=depth, **options))
    assert (finding.kind, finding.moves) == (kind, SET_OFF)
    assert words in finding.message
    assert finding.location.endswith(line_of(FAULTS, line))
    assert not finding.in_precondition


def test_a_precondition_that_itself_fails(tmp_path):
    finding = only_finding(hunt(FAULTS, tmp_path, depth=10))
    assert finding.moves == (*SET_OFF, "peek {slot: 5}")
    assert finding.in_precondition


def test_a_memory_error_needs_the_sanitizer(tmp_path):
    finding = only_finding(hunt(FAULTS, tmp_path, depth=11, sanitizer="address"))
    assert (finding.kind, finding.moves) == ("sanitizer", SET_OFF)
    assert "heap-buffer-overflow" in finding.message


@pytest.mark.parametrize(
    ("depth", "options", "kind", "line"),
    [
        (1, {}, "crash", "*nowhere = 1"),
        (2, {}, "exit", "std::exit"),
        (4, {"hang_limit": 0.5}, "hang", None),
        (5, {}, "assertion", "SPIEL_CHECK_FALSE"),
        (6, {}, "invariant", None),
        (7, {}, "dead_end", None),
    ],
)
def test_openspiel(tmp_path, depth, options, kind, line):
    finding = only_finding(hunt(UNRULY, tmp_path, depth=depth, **options))
    assert (finding.kind, finding.moves) == (kind, ("b [1]", "c [2]"))
    assert finding.location.endswith(line_of(UNRULY, line)) if line else not finding.location


def test_a_memory_error_in_openspiel_has_a_line(tmp_path):
    finding = only_finding(hunt(UNRULY, tmp_path, depth=10, sanitizer="address"))
    assert (finding.kind, finding.moves) == ("sanitizer", ("b [1]", "c [2]"))
    assert finding.location.endswith(line_of(UNRULY, "cells_.data()[action]"))


def test_a_crash_that_earlier_games_caused_is_traced_under_the_sanitizer(tmp_path):
    finding = only_finding(hunt(UNRULY, tmp_path, depth=11))
    assert (finding.kind, finding.sanitizer) == ("sanitizer", "address")
    assert finding.location.endswith(line_of(UNRULY, "cells_.data()[action]"))
    assert not list(tmp_path.glob("unconfirmed*"))


def test_a_hang_that_starts_before_the_time_is_up_is_waited_for(tmp_path):
    game = tmp_path / "game.rl"
    game.write_text(FAULTS.read_text().replace("frm total = 0", "frm total = spin(1)"))
    (catch,) = hunt(game, tmp_path, time="1ms", hang_limit=0.5).findings
    assert (catch.finding.kind, catch.finding.moves) == ("hang", ())


def test_an_endless_game_of_slow_inputs_is_no_finding(tmp_path):
    game = tmp_path / "slow.rl"
    game.write_text(
        "act play() -> Game:\n"
        "    frm value = 1\n"
        "    while true:\n"
        "        act step()\n"
        "        let count = 0\n"
        "        while count < 2000:\n"
        "            value = (value * 3) % 1000003\n"
        "            count = count + 1\n"
    )
    result = hunt(game, tmp_path, variant="rlc-exact", time="1ms", hang_limit=0.3)
    assert result.exit_code == ExitCode.OK
    assert result.tally.longest_game > 10_000


def test_a_crash_that_needs_the_driver_is_no_finding(tmp_path):
    game = tmp_path / "touchy.rl"
    game.write_text(
        "cls Counter:\n"
        "    Int checks\n"
        "\n"
        "fun allows(Counter counter, Int value) -> Bool:\n"
        "    counter.checks = counter.checks + 1\n"
        '    assert(counter.checks < 5, "asked too often")\n'
        "    return value == 15\n"
        "\n"
        "act play() -> Game:\n"
        "    frm counter : Counter\n"
        "    act pick(Int value) {value >= 0, value < 16, allows(counter, value)}\n"
    )
    run = command(tmp_path, "fuzz", game, "--variant", "rlc-full", "--time", "5m")
    assert run.returncode == ExitCode.FAILED
    assert "a fault in gamefuzz" in run.stdout
    assert not list(tmp_path.glob("findings/touchy/*.json"))
    assert list(tmp_path.glob("findings/touchy/unconfirmed-*.input"))


@pytest.mark.parametrize(("depth", "words"), [(3, "_exit"), (8, "state from one game")])
def test_a_failure_that_moves_cannot_repeat_is_no_finding(tmp_path, depth, words):
    result = hunt(UNRULY, tmp_path, depth=depth)
    assert (result.exit_code, result.findings) == (ExitCode.FAILED, ())
    assert words in str(result)


def test_a_leak_over_many_games_is_named_but_is_no_finding(tmp_path, capsys):
    for _ in range(100):
        result = hunt(UNRULY, tmp_path, depth=9, memory_limit=64, time=0.5)
        assert result.exit_code == ExitCode.OK
        if "a leak over many games" in capsys.readouterr().err:
            return
    pytest.fail("the leak was never noticed")


def test_a_game_that_prints_floods_nothing(tmp_path):
    run = command(tmp_path, "fuzz", UNRULY, "--depth", NO_FAULT, "--time", "200ms")
    assert run.returncode == ExitCode.OK
    assert "chatter" not in run.stdout + run.stderr
    assert "coverage 0," not in run.stdout
