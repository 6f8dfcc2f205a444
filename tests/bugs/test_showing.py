"""`gamefuzz bugs`, and `fuzz` on a real bug. The bugs here are the quickest to compile."""

import hashlib
import re

import pytest
from typer.testing import CliRunner

import gamefuzz
from gamefuzz.cli import application
from gamefuzz.errors import InputError
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.games import shipped_bugs
from gamefuzz.targets.openspiel import stock
from gamefuzz.workflows.real_bugs import demonstrate
from support.hunts import edit, hunt

CRASH, BROKEN_CHECK, RULE_BUG = "clobber_off_board", "clobber_midgame_returns", "mancala_store"


def bugs(*arguments):
    run = CliRunner().invoke(application(), ["bugs", *map(str, arguments)], catch_exceptions=False)
    return run.exit_code, run.stdout


def copy_of(name, folder, trace=None):
    text = shipped_bugs()[name].read_text()
    path = folder / f"my_{name}.yaml"
    path.write_text(text if trace is None else re.sub(r"(?s)trace:.*", f"trace: {trace}", text))
    return path


def test_the_listing_has_every_bug():
    lines = bugs()[1].splitlines()
    assert [line.partition(":")[0] for line in lines[::2]] == list(shipped_bugs())


def test_traces_fail_with_their_edits_and_pass_without():
    status, said = bugs("--check", CRASH, BROKEN_CHECK, RULE_BUG)
    assert (status, said.splitlines()[-1]) == (0, "Shown: 3 of 3.")
    failures = re.findall(r"with the edits: +(.*) after \d", said)
    assert failures == ["a failed check", "a broken invariant", "a divergence"]
    assert len(re.findall(r"without them: +no failure", said)) == 3


@pytest.mark.parametrize("trace", ["[]", '["[99]"]'])
def test_a_trace_that_does_not_fail_is_flagged(tmp_path, trace):
    status, said = bugs("--check", copy_of(RULE_BUG, tmp_path, trace))
    assert (status, said.splitlines()[-1]) == (1, f"Not shown: my_{RULE_BUG}.")


def test_a_failure_of_the_unedited_game_shows_no_bug(tmp_path):
    path = copy_of(CRASH, tmp_path)
    edit(path, "game: clobber", "game: clobber(rows=1,columns=1)")
    (each,) = demonstrate([path])
    assert each.edited.symptom
    assert each.unedited.symptom
    assert not each.is_shown


def test_fuzz_finds_a_rule_bug_and_its_finding_replays(tmp_path):
    path = copy_of(RULE_BUG, tmp_path)
    (found,) = hunt(f"bug:{path}", tmp_path / "out").findings
    assert found.finding.kind is FindingKind.DIVERGENCE
    assert f"bug:my_{RULE_BUG}" in found.finding.message
    assert gamefuzz.replay(found.path).symptom.message == found.finding.message


def test_an_edit_of_a_header_reaches_the_units_that_include_it(tmp_path):
    file = "open_spiel/games/clobber/clobber.h"
    digest = hashlib.sha256((stock.site() / file).read_bytes()).hexdigest()
    path = tmp_path / "header.yaml"
    path.write_text(
        "{commit: 0123abcd, defect: None., game: clobber, edits: [{"
        f"file: {file}, sha256: {digest}, after: 0, code: '#include \"gf_bug_reached\"'}}]}}"
    )
    with pytest.raises(InputError, match=r"(?s)header\.yaml do not compile.*clobber\.h:1:"):
        list(demonstrate([path]))


def test_an_edit_of_another_game_is_refused(tmp_path):
    path = copy_of(CRASH, tmp_path)
    edit(path, "game: clobber", "game: mancala")
    with pytest.raises(InputError, match=r"clobber\.cc, which is no part of mancala"):
        list(demonstrate([path]))


def test_an_unknown_name_gets_a_hint():
    with pytest.raises(InputError, match=f"did you mean.*{CRASH}"):
        bugs("clobber_of_board")
