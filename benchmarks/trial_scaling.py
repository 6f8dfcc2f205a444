"""Whether planning, storing and resuming are linear in the number of trials, and their memory.

No fuzzer runs. The real loop, schedule and store are fed by a pool that answers every task at
once with a timeout, into a folder that is then deleted.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from gamefuzz.build.builders import open_toolchain
from gamefuzz.config.experiment import Experiment, GameEntry, VariantEntry
from gamefuzz.execution.pool import Pool
from gamefuzz.model.games import shipped_games
from gamefuzz.storage.rows import Outcome, TrialRow
from gamefuzz.storage.writer import open_results
from gamefuzz.variants import THESIS_VARIANTS
from gamefuzz.workflows.benchmark.building import prepare_targets
from gamefuzz.workflows.benchmark.dispatch import Dispatcher
from gamefuzz.workflows.benchmark.plan import cell_key
from gamefuzz.workflows.benchmark.run import plan_experiment, run_experiment
from gamefuzz.workflows.benchmark.schedule import Schedule
from gamefuzz.workflows.benchmark.trial import TrialResult, TrialTask

GOAL_MB = 500
VARIANTS = THESIS_VARIANTS[:4]
TRIALS = 25


class InstantPool(Pool[TrialResult]):
    slots = 8

    def __init__(self) -> None:
        self._tasks: list[TrialTask] = []

    @property
    def running(self) -> int:
        return len(self._tasks)

    def submit(self, task: object) -> None:
        assert isinstance(task, TrialTask)
        self._tasks.append(task)

    def collect(self, seconds: float) -> list[TrialResult]:
        return self.stop()

    def stop(self) -> list[TrialResult]:
        tasks, self._tasks = self._tasks, []
        return [TrialResult(timeout_row(task)) for task in tasks]


def timeout_row(task: TrialTask) -> TrialRow:
    seed = task.job.search.seed
    counts = (seed, seed + 1, seed + 2, seed + 3)
    usage = (150.01, 149.9, 30.5)
    return TrialRow(*task.key, seed, Outcome.TIMEOUT, 150.0, *counts, *usage, "host", reason="cap")


def timed(step: Callable[[], object]) -> float:
    began = time.perf_counter()
    step()
    return time.perf_counter() - began


def measure(size: int) -> tuple[dict[str, float], float]:
    """Seconds by step, and the peak memory in MB."""
    depths = tuple(range(1, size // (TRIALS * len(VARIANTS)) + 1))
    experiment = Experiment(
        "scaling",
        (GameEntry(shipped_games()["blackjack"], depths, TRIALS),),
        tuple(VariantEntry(variant.name, variant) for variant in VARIANTS),
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        seconds = {"plan": timed(lambda: plan_experiment(experiment, folder))}
        with open_results(folder, experiment) as store:
            cells = set(map(cell_key, experiment.cells()))
            with open_toolchain("host") as toolchain:
                targets = prepare_targets(experiment, cells, store, toolchain)
            schedule = Schedule(experiment, {})
            dispatcher = Dispatcher(experiment, schedule, targets, store, InstantPool())
            seconds["store"] = timed(dispatcher.run)
            assert len(store.rows) == size
        del store, schedule, dispatcher
        seconds["resume"] = timed(lambda: run_experiment(experiment, folder))
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=int, default=10_000, help="a multiple of 100")
    small = parser.parse_args().small
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as fresh:
        (few, _), (many, megabytes) = fresh.map(measure, (small, 10 * small))
    for step in few:
        print(
            f"{step}: {few[step]:.2f} s for {small} trials, {many[step]:.2f} s for {10 * small}: "
            f"{many[step] / few[step]:.1f} times (goal: about 10)"
        )
    print(f"peak memory for {10 * small} trials: {megabytes:.0f} MB (goal: under {GOAL_MB} MB)")


if __name__ == "__main__":
    main()
