"""Reading format-1/, a folder that gamefuzz 0.1.0 wrote. It must always open."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from gamefuzz.errors import InputError
from gamefuzz.storage.findings import load_finding
from gamefuzz.storage.reader import load_results, trials_frame
from gamefuzz.storage.rows import COLUMNS, Outcome, TrialRow

FORMAT_1 = Path(__file__).with_name("format-1")
FORMAT_2 = Path(__file__).with_name("format-2")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "results")


def test_format_1_opens():
    results = load_results(str(FORMAT_1))
    assert (results.manifest.format, results.manifest.config.trial_count) == (1, 3)
    assert results.trials.outcome.tolist() == ["found", "timeout", "skipped"]
    finding = load_finding(FORMAT_1 / results.trials.finding[0])
    assert (finding.kind, finding.moves) == ("planted_bug", ("dial {digit: 7}",) * 2)
    assert finding.input and finding.source.path.is_file()


def test_format_1_has_no_bugs_and_no_coverage():
    old, new = load_results(FORMAT_1), load_results(FORMAT_2)
    assert old.bugs.empty and old.bugs.dtypes.equals(new.bugs.dtypes)
    assert old.coverage.empty and old.coverage.dtypes.equals(new.coverage.dtypes)


def test_format_2_opens_with_the_rows_of_its_tables():
    results = load_results(FORMAT_2)
    assert (results.manifest.format, results.manifest.config.until) == (2, "cap")
    assert results.bugs.bug.tolist() == ["planted"]
    assert load_finding(FORMAT_2 / results.bugs.finding[0]).source.path.is_file()
    for name in ("trials", "bugs", "coverage"):
        table, frame = pd.read_csv(FORMAT_2 / f"{name}.csv"), getattr(results, name)
        frame = frame[table.columns]
        pd.testing.assert_frame_equal(table.astype(frame.dtypes), frame)


def test_the_table_has_the_same_rows():
    table = pd.read_csv(FORMAT_1 / "trials.csv")
    trials = load_results(FORMAT_1).trials[table.columns]
    pd.testing.assert_frame_equal(table.astype(trials.dtypes), trials)


def test_what_was_not_measured_is_missing_and_counts_stay_exact():
    frame = trials_frame(
        TrialRow("nim", "a", "libfuzzer", 1, trial, 1, Outcome.FOUND, execs=execs)
        for trial, execs in ((2, None), (1, 2**53 + 1))
    )
    assert frame.execs.tolist() == [2**53 + 1, pd.NA]
    assert frame.seconds.isna().all()
    assert tuple(frame.columns) == COLUMNS
    assert trials_frame([]).dtypes.equals(frame.dtypes)


def test_a_torn_line_is_ignored_and_left(folder):
    torn = (folder / "trials.jsonl").read_bytes()[:-30]
    (folder / "trials.jsonl").write_bytes(torn)
    assert len(load_results(folder).trials) == 2
    assert (folder / "trials.jsonl").read_bytes() == torn


def test_a_folder_that_went_through_windows_or_a_later_release_opens(folder):
    for path in (folder / "trials.jsonl", folder / "manifest.json"):
        text = path.read_text().replace('"seed":', '"added_later": 1, "seed":')
        path.write_text(text + "\n", encoding="utf-8-sig", newline="\r\n")
    assert load_results(folder).trials.equals(load_results(FORMAT_1).trials)


@pytest.mark.parametrize(
    "change",
    [
        *({"seconds": value} for value in (-1, float("nan"), None)),
        {"execs": -1},
        {"outcome": "won"},
    ],
)
def test_an_impossible_row_is_refused(folder, change):
    first, rest = (folder / "trials.jsonl").read_text().split("\n", 1)
    (folder / "trials.jsonl").write_text(f"{json.dumps(json.loads(first) | change)}\n{rest}")
    with pytest.raises(InputError, match=f"trials.jsonl:1: .*{next(iter(change))}"):
        load_results(folder)


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [('{"format": 3}', "upgrade gamefuzz"), ("{", "not JSON"), ('{"format": 1}', "damaged")],
)
def test_an_unreadable_manifest_is_refused(folder, manifest, cause):
    (folder / "manifest.json").write_text(manifest)
    with pytest.raises(InputError, match=cause):
        load_results(folder)


def test_another_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="not a results folder"):
        load_results(tmp_path)
