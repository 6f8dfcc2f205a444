"""The summary table, the forecast and the share of cores."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from gamefuzz.config.experiment import Experiment, GameEntry, VariantEntry
from gamefuzz.execution.cores import allowed_cores, cpu_quota, on_own_core
from gamefuzz.execution.progress import Forecast, duration_text
from gamefuzz.model.games import shipped_games
from gamefuzz.storage.rows import Outcome, TrialRow
from gamefuzz.variants import VARIANTS
from gamefuzz.workflows.benchmark.dispatch import was_starved
from gamefuzz.workflows.benchmark.summary import count_trials, summary_table

EXPERIMENT = Experiment(
    "three",
    (GameEntry(shipped_games()["blackjack"], (5,), 3),),
    (VariantEntry("rlc-full", VARIANTS["rlc-full"]),),
)


def row(trial, outcome, seconds=None, depth=5, **values):
    key = ("blackjack", "rlc-full", "libfuzzer", depth, trial)
    return TrialRow(*key, 1, Outcome(outcome), seconds, **values)


def keyed(*rows):
    return {row.key: row for row in rows}


@pytest.mark.parametrize(
    ("trials", "shown"),
    [
        ([("found", 0.00001234), ("found", 0.00002), ("timeout", 150)], "5 0.00002"),
        ([("found", 1), ("timeout", 150), ("timeout", 150)], "5 >= 150"),
        ([("found", 100), ("error", None), ("error", None)], "5 100"),
        ([("timeout", 150)] * 3, "- -"),
    ],
)
def test_a_median_that_censoring_hides_is_shown_as_a_bound(trials, shown):
    rows = keyed(*(row(number, *trial) for number, trial in enumerate(trials, start=1)))
    assert summary_table(EXPERIMENT, rows).splitlines()[1].split()[7:] == shown.split()


def test_rows_that_the_config_has_dropped_are_not_counted():
    rows = keyed(row(1, "found", 1), row(2, "error"), row(4, "found", 1), row(1, "found", depth=6))
    shown = "3 trials planned: 1 finished, 1 failed, 0 skipped, 1 left"
    assert str(count_trials(EXPERIMENT, rows)) == shown


def test_the_forecast_starts_from_the_cap_and_learns_by_depth():
    waiting = [row(trial, "found", depth=depth).key for depth in (5, 6) for trial in (1, 2, 3)]
    forecast = Forecast(100, waiting)
    assert forecast.core_seconds == 600
    forecast.finish(row(1, "found", wall_seconds=2))
    assert forecast.core_seconds == 2 * 2 + 300
    forecast.finish(row(1, "skipped", depth=6))
    assert forecast.core_seconds == 2 * 2 + 200


def test_the_forecast_is_an_upper_limit_while_a_depth_is_untried():
    waiting = [row(trial, "found", depth=depth).key for depth in (5, 6) for trial in (1, 2)]
    forecast = Forecast(10, waiting)
    forecast.finish(row(1, "found", wall_seconds=2))
    assert forecast.text(cores=2) == "up to 11 s left"
    forecast.finish(row(1, "found", wall_seconds=4, depth=6))
    assert forecast.text(cores=2) == "about 3 s left"


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0.5, "0.5 s"), (9.97, "10 s"), (59.7, "1 min 0 s"), (193_500, "53 h 45 min")],
)
def test_durations(seconds, text):
    assert duration_text(seconds) == text


def test_a_trial_that_shared_its_core_is_noticed():
    assert was_starved(row(1, "timeout", wall_seconds=10, cpu_seconds=5))
    assert not was_starved(row(1, "timeout", wall_seconds=10, cpu_seconds=9.9))
    assert not was_starved(row(1, "other_crash", wall_seconds=25, cpu_seconds=0))


@pytest.mark.parametrize(
    ("files", "cores"),
    [
        ({"cpu.max": "150000 100000\n"}, 1.5),
        ({"cpu.max": "max 100000\n"}, math.inf),
        ({"cpu/cpu.cfs_quota_us": "200000\n", "cpu/cpu.cfs_period_us": "100000\n"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, math.inf),
        ({}, math.inf),
    ],
)
def test_a_containers_cpu_quota(tmp_path, files, cores):
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert cpu_quota(tmp_path) == cores


def test_trials_at_once_get_different_cores():
    with ThreadPoolExecutor(count := len(allowed_cores())) as threads:
        together = threading.Barrier(count)

        def claim(_):
            with on_own_core() as core:
                together.wait(60)
                return core

        assert sorted(threads.map(claim, range(count))) == sorted(allowed_cores())
