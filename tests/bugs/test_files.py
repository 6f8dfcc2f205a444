"""The files of real bugs: the shipped ones, and what is said about a faulty one."""

import hashlib
import re

import pytest

from gamefuzz.config import load_experiment
from gamefuzz.errors import InputError
from gamefuzz.model.games import shipped_bugs
from gamefuzz.targets.linking import source_files
from gamefuzz.targets.openspiel import stock
from gamefuzz.targets.openspiel.bugs import bug_source, edited_files, load_bug, named_source

FILE = "open_spiel/games/nim/nim.cc"
WHEEL = (stock.site() / FILE).read_bytes()
HASH = hashlib.sha256(WHEEL).hexdigest()
SAMPLE = f"""\
commit: 0123abcd
defect: A café's rule.
game: nim(is_misere=false)
checks: [undo, action-range]
edits:
  - file: {FILE}
    sha256: {HASH}
    lines: 20-22
    code: |
      gf_bug_reached();
      second();
  - file: {FILE}
    sha256: {HASH}
    after: 5
    code: inserted();
trace: ["[1]", "chance: [2]"]
"""


def saved(folder, text=SAMPLE, encoding="utf-8"):
    path = folder / "sample.yaml"
    path.write_bytes(text.encode(encoding))
    return path


def test_the_shipped_bugs_fit_the_wheel_and_span_enough_games():
    bugs = [load_bug(path) for path in shipped_bugs().values()]
    assert len(bugs) >= 50
    assert len({stock.names_in(bug.spec)[0] for bug in bugs}) >= 30
    assert len({bug.edits for bug in bugs}) == len(bugs)
    assert [bug.name for bug in bugs if not re.fullmatch("[0-9a-f]{40}", bug.commit)] == []


def test_an_edit_changes_its_own_lines_and_the_rest_keep_their_numbers(tmp_path):
    _, *lines = edited_files(load_bug(saved(tmp_path)))[FILE].decode().splitlines()
    numbered, number = [], None
    for line in lines:
        if line.startswith("#line "):
            number = int(line.split()[1])
        else:
            numbered.append((number, line))
            number += 1
    old = list(enumerate(WHEEL.decode().splitlines(), 1))
    new = [(20, "gf_bug_reached();"), (20, "second();")]
    assert numbered == [*old[:5], (6, "inserted();"), *old[5:19], *new, *old[22:]]


def test_the_only_source_file_is_the_bugs_own(tmp_path):
    path = saved(tmp_path)
    assert source_files(bug_source(path)) == {"sample.yaml": path.read_bytes()}


def test_parameters_after_a_bug_join_its_own(tmp_path):
    source = named_source(f"{saved(tmp_path)} (pile_sizes=1;2)")
    assert source.spec == "nim(is_misere=false,pile_sizes=1;2)"
    assert named_source(" Gomoku-Full-Board(size=5)").spec == "gomoku(size=5)"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (SAMPLE.replace("\n", "\r\n"), "utf-8-sig"),
        (SAMPLE, "utf-16"),
        (SAMPLE, "cp1252"),
        (SAMPLE.replace("game:", "Game:").replace(HASH, HASH.upper()), "utf-8"),
        (SAMPLE.replace("[undo, action-range]", "Undo, action_range"), "utf-8"),
        (SAMPLE.replace("20-22", "20 - 22").replace("=false", " = false"), "utf-8"),
    ],
    ids=["bom and crlf", "utf-16", "cp1252", "case", "no brackets", "spaces"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text, encoding):
    clean = load_bug(saved(tmp_path))
    assert clean.checks == {"undo", "action-range", "dead-end"}
    assert load_bug(saved(tmp_path, text, encoding)) == clean


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (HASH, "0" * 64, f"another version of {FILE}: the installed one has the sha256 {HASH}"),
        (FILE, "open_spiel/spiel.cc", "no file open_spiel/spiel.cc under open_spiel/games/"),
        (FILE, "open_spiel/games/../spiel.cc", "no file open_spiel/games/../spiel.cc"),
        ("20-22", "22-20", "lines: '22-20' is no line or range"),
        ("20-22", "20-99999", "lines: '20-99999' is no line or range"),
        ("after: 5", "after: 99999", "has no line 99999"),
        ("after: 5", "after: 21", "two edits overlap at line 22"),
        ("after: 5", "lines: 22", "two edits overlap at line 22"),
        ("    after: 5\n", "", "needs either `lines` to replace or `after` to insert"),
        ("gf_bug_reached", "first", "no edit calls gf_bug_reached()"),
        ("nim(", "nym(", "no C++ game 'nym'; did you mean"),
        ("undo", "unod", "unknown check 'unod'; did you mean"),
        ("0123abcd", "latest", "1: commit: expected the hexadecimal hash"),
        ("defect:", "fault:", "defect: this key is needed"),
        ("checks:", "fault:", "4: fault: unknown key"),
        ("defect:", "game: go\ndefect:", "4: duplicate key 'game', first given on line 2"),
        ('"[1]"', "[1]", "16: trace: expected text, in quotes"),
        ("edits:", "edits: [", "not valid YAML"),
        (SAMPLE, "", "expected `key: value` pairs"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, old, new, words):
    path = saved(tmp_path, SAMPLE.replace(old, new))
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}:.*{re.escape(words)}"):
        load_bug(path)


def test_the_shipped_config_has_every_bug_under_its_own_name():
    games = [entry.game for entry in load_experiment("real-bugs").games]
    assert {game.name: game.openspiel.bug for game in games} == shipped_bugs()
