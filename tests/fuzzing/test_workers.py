"""A round of fuzzing whose target dies as it starts."""

import math

import pytest

from gamefuzz.engines import Search
from gamefuzz.errors import MachineError
from gamefuzz.execution.supervisor import Job
from gamefuzz.model.limits import Limits
from gamefuzz.workflows.fuzzing import workers
from support.faults import Fault, faulty_target


def test_a_death_at_the_start_is_an_error_unless_ctrl_c_came_meanwhile(builds, monkeypatch):
    # The first look lasts until the target has died.
    monkeypatch.setattr(workers, "_LOOK_SECONDS", 300)
    binary = faulty_target(builds).binary
    jobs = [Job(binary, "libfuzzer", Search(7), Fault.EARLY_CRASH, Limits(300, 300))]
    with pytest.raises(MachineError, match="the fuzzer stopped"):
        workers.run_workers(jobs, math.inf, lambda: False, print)
    pressed = iter([False])
    ended = workers.run_workers(jobs, math.inf, lambda: next(pressed, True), print)
    assert ended == (workers.Tally(), [], [])
