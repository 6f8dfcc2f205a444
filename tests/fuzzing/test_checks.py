"""Choosing checks, getting past known bugs, other parameters, and what a finding holds."""

import json
import re
from pathlib import Path

import pytest

import gamefuzz
from gamefuzz.errors import ExitCode, InputError
from support.hunts import LAYERS, UNRULY, command, hunt, line_of

HIDDEN, LEAKY, PRINTING, SOUND = 1, 2, 3, 4
WIDE_BOARD = 12
PAGE = (Path(__file__).parents[2] / "docs/fuzzing.md").read_text()


def rewrite(path, **changes):
    stored = json.loads(path.read_text()) | changes
    path.write_text(json.dumps({key: it for key, it in stored.items() if it is not None}))


def test_keep_going_passes_every_shallow_bug(tmp_path):
    lines = ("first door", "/ empty.size()", "empty.get(0)", "empty.get(1)", "last room")
    for seconds in (2, 8, 60):
        result = hunt(LAYERS, tmp_path, depth=HIDDEN, keep_going=True, time=seconds)
        if len(result.findings) > len(lines):
            break
    first, *others = (bug.finding for bug in result.findings)
    assert (first.check, first.moves) == ("invariant", ())
    assert sorted(Path(it.location).name for it in others) == sorted(
        line_of(LAYERS, line) for line in lines
    )
    assert max(len(it.moves) for it in others) == 6
    assert result.tally.survived > 0 and not result.unconfirmed
    for bug in result.findings:
        assert gamefuzz.replay(bug.path).symptom.identity == bug.symptom.identity


@pytest.mark.parametrize("checks", ["none", " None ", [], "dead_end", "Dead-End,", ["dead_end"]])
def test_a_check_that_is_not_chosen_does_not_run(tmp_path, checks):
    result = hunt(LAYERS, tmp_path, depth=LEAKY, checks=checks, time=0.1)
    assert result.exit_code == ExitCode.OK
    assert result.checks_run == (("dead_end",) if "end" in str(checks).lower() else ())


@pytest.mark.parametrize(
    ("checks", "words"),
    [
        ("invarient", "did you mean invariant.*choose from dead_end"),
        ("undo", "choose from dead_end, invariant"),
        ("", "unknown check"),
        ("none,invariant", "cannot be combined"),
    ],
)
def test_an_unknown_check_is_refused_with_the_choices(tmp_path, checks, words):
    with pytest.raises(InputError, match=f"--checks: .*{words}"):
        hunt(LAYERS, tmp_path / "out", checks=checks)
    assert not list(tmp_path.iterdir())


def test_a_repeated_flag_adds_to_the_checks(tmp_path):
    run = command(tmp_path, "fuzz", LAYERS, "--checks", "none", "--checks", "invariant")
    assert "none cannot be combined" in run.stderr


def test_a_replay_runs_the_checks_that_the_finding_names(tmp_path):
    (bug,) = hunt(LAYERS, tmp_path, depth=LEAKY, checks="invariant").findings
    assert (bug.finding.checks, bug.finding.moves) == (("invariant",), ("step {door: 4}",))
    assert "coins: 10" in bug.finding.state and "coins: 9" in bug.finding.state_after
    assert gamefuzz.replay(bug.path).exit_code == ExitCode.FLAGGED
    rewrite(bug.path, checks=None)  # As the released version, which had no such check, saves it.
    assert gamefuzz.replay(bug.path).exit_code == ExitCode.OK
    rewrite(bug.path, checks=["clairvoyance"])
    with pytest.raises(InputError, match="does not have: clairvoyance"):
        gamefuzz.replay(bug.path)


def test_a_finding_has_the_state_the_output_and_the_stack(tmp_path):
    result = hunt(LAYERS, tmp_path, depth=PRINTING)
    (bug,) = result.findings
    stored = json.loads(bug.path.read_text())
    assert stored["output"].split() == ["100", "101", "102"]
    assert "steps: 2" in stored["state"]
    assert stored["stack"][0].endswith(line_of(LAYERS, "far enough"))
    for text in str(result), str(gamefuzz.replay(bug.path)):
        assert "State before the last move:\n    steps: 2\n" in text
        assert "last output:\n    100\n    101\n    102\n" in text
        assert f"    {stored['stack'][0]}\n" in text


@pytest.mark.parametrize(("depth", "code"), [(PRINTING, 1), (SOUND, 0)])
def test_json_is_all_that_is_printed_and_each_field_is_documented(tmp_path, depth, code):
    run = command(tmp_path, "fuzz", LAYERS, "--depth", depth, "--time", "100ms", "--json")
    outcome = json.loads(run.stdout)
    assert outcome["exit_code"] == run.returncode == len(outcome["findings"]) == code
    assert outcome["moves"] >= outcome["longest_game"] > 0
    assert "invariant" in outcome["checks_run"]
    documented = set(re.findall(r"`(\w+)`", PAGE.partition("## JSON")[2].partition("\n## ")[0]))
    assert set(outcome).union(*outcome["findings"]) <= documented
    assert all((tmp_path / each["path"]).is_file() for each in outcome["findings"])


def test_coverage_is_written_and_names_the_lines_that_never_ran(tmp_path):
    options = ("--depth", PRINTING, "--coverage", "new folder/lcov.info")
    run = command(tmp_path, "fuzz", LAYERS, *options)
    assert run.returncode == ExitCode.FLAGGED
    missed, ran = (line_of(LAYERS, text) for text in ("first door", "far enough"))
    summary = run.stdout.partition("These never ran:")[2]
    assert missed in summary and ran not in summary
    counts = dict(re.findall(r"DA:(\d+),(\d+)", (tmp_path / "new folder/lcov.info").read_text()))
    assert int(counts[missed.split(":")[1]]) == 0 < int(counts[ran.split(":")[1]])


def test_a_warning_comes_with_few_moves_and_is_no_finding(tmp_path):
    game = tmp_path / "cellar.rl"
    game.write_text(
        "act play() -> Game:\n"
        "    frm floor = 0\n"
        "    while floor < 2:\n"
        "        act climb(Int by) {by >= -1, by <= 1}\n"
        "        floor = floor + by\n"
        "        while floor == -2:\n"
        "            act shout()\n"
    )
    for seconds in (0.3, 3, 30):
        if (result := hunt(game, tmp_path, time=seconds)).warnings:
            break
    (warning,) = result.warnings
    assert (result.exit_code, warning.moves) == (ExitCode.OK, ("climb {by: -1}",) * 2)
    assert "floor: -2" in warning.state
    assert f"Warning: {warning.text}\nSeen after 2 moves:" in str(result)


def test_a_users_game_takes_parameters_and_its_finding_keeps_them(tmp_path):
    (bug,) = hunt(f"{UNRULY}(width=5)", tmp_path, depth=WIDE_BOARD).findings
    assert bug.finding.source.spec == "(width=5)"
    assert gamefuzz.replay(bug.path).exit_code == ExitCode.FLAGGED
    with pytest.raises(InputError, match="width_"):
        hunt(f"{UNRULY}(width=1)", tmp_path)


def test_varied_parameters_find_a_bug_and_those_refused_are_none(tmp_path):
    for seconds in (3, 12, 60):
        options = {"vary_parameters": True, "keep_going": True, "time": seconds}
        result = hunt(UNRULY, tmp_path, depth=WIDE_BOARD, **options)
        if result.findings and None not in result.variations.values():
            break
    (bug,) = result.findings
    assert (bug.finding.source.spec, bug.finding.moves) == ("(width=5)", ("b [1]", "c [2]"))
    assert result.variations["(width=4)"] and result.variations["(width=1)"] is False
    assert "Found a failed check with (width=5) after 2 moves" in str(result)
    assert gamefuzz.replay(bug.path).exit_code == ExitCode.FLAGGED
