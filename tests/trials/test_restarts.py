"""Under `until: cap`, the failures that end a target's process and not only its game."""

import pytest

from gamefuzz import plugins
from gamefuzz.engines import Search
from gamefuzz.execution.supervisor import Job
from gamefuzz.model.goals import Bugs, Goal, Until
from gamefuzz.model.limits import Limits
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.storage.rows import TrialKey
from gamefuzz.workflows.benchmark import course
from gamefuzz.workflows.benchmark.trial import TrialTask
from support.faults import Fault, faulty_target

CAP = 300


@pytest.fixture(autouse=True)
def few_restarts(monkeypatch):
    monkeypatch.setattr(course, "MOST_RESTARTS", 2)


def run(target, depth=1, engine="libfuzzer"):
    job = Job(target.binary, engine, Search(7), depth, Limits(CAP, CAP, 128))
    key = TrialKey("faults", "any", engine, depth, 1)
    return TrialTask(key, job, "", goal=Goal(Bugs.ANY, Until.CAP)).run()


@pytest.mark.parametrize(
    ("fault", "kind", "engine"),
    [
        *((Fault.EXIT, "exit", engine) for engine in plugins.engines().parts),
        (Fault.MEMORY, "out_of_memory", "libfuzzer"),
        (Fault.HEAP_OVERFLOW, "sanitizer", "libfuzzer"),
    ],
)
def test_the_bug_counts_once_and_the_row_says_how_long_the_trial_ran(builds, fault, kind, engine):
    sanitizer = Sanitizer.ADDRESS if kind == "sanitizer" else Sanitizer.NONE
    result = run(faulty_target(builds, engine, sanitizer), int(fault), engine)
    row = result.row
    assert (row.outcome, [finding.kind for finding in result.findings]) == ("found", [kind])
    assert row.seconds < row.observed_seconds < CAP
    assert row.repeatable_execs <= row.execs < row.observed_execs


def test_what_abandoned_games_leak_is_no_bug(builds):
    result = run(faulty_target(builds, file="games/leaky.cc"))
    assert result.row.peak_rss_mb > 128
    assert sorted(finding.message for finding in result.findings) == [
        "game.cc:1: two",
        "the planted bug 1 fired",
        "the planted bug fired",
    ]
