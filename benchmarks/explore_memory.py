"""The peak memory of one unbroken run of an explore variant, under the default memory limit.

The games run at the same time, one process each, with no checks. The default ones have no known bug
and far too many states to keep, and the second holds its state on the heap. The goal is to stay
under the limit for `--time 1h`.
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.host import HostToolchain
from gamefuzz.config.values import parse_duration
from gamefuzz.engines import Search
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.errors import ExitCode
from gamefuzz.execution.process import read_vitals
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.execution.verdict import judge
from gamefuzz.model.limits import Limits
from gamefuzz.runtime.record import Record
from gamefuzz.storage.rows import Outcome
from gamefuzz.targets.linking import build_target
from gamefuzz.workflows.fuzzing.arguments import chosen_limits, chosen_variant, resolve_game

GAMES = (
    str(Path(__file__).with_name("random_play") / "five_in_a_row.rl"),
    "openspiel:breakthrough",
)
LIMIT_MB = chosen_limits(None, None).memory_mb


def job_of(cache: BuildCache, text: str, seconds: float) -> tuple[str, Job]:
    game = resolve_game(text)
    variant, _ = chosen_variant(game, None)
    binary = build_target(cache, game, variant, LIBFUZZER).binary
    search = Search(1, variant.options[LIBFUZZER.name])
    job = Job(binary, LIBFUZZER.name, search, 1, Limits(seconds, memory_mb=LIMIT_MB))
    return f"{game.name} under {variant.name}", job


def watch(name: str, job: Job) -> bool:
    """Prints the peak each time that the moves have doubled. True if the run reached its cap."""
    due = 10**6

    def look(record: Record, _: str) -> None:
        nonlocal due
        if record.moves >= due:
            due = 2 * record.moves
            peak = read_vitals(record.pid).peak_rss_kb / 1024
            print(f"{name}: {peak:,.0f} MB after {record.moves:,} moves", flush=True)

    seen = supervise(job, on_tick=look)
    verdict = judge(seen, job.limits)
    assert verdict is not None, "only a cancelled run has no verdict"
    print(
        f"{name}: a peak of {seen.peak_rss_mb or 0:,.0f} MB of {LIMIT_MB:,}, in "
        f"{seen.cpu_seconds or 0:,.0f} CPU seconds and {seen.record.moves:,} moves; "
        f"ended by {verdict.reason.value}",
        flush=True,
    )
    return verdict.outcome is Outcome.TIMEOUT


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES, metavar="GAME", help="as for fuzz")
    parser.add_argument("--time", type=parse_duration, default="60s")
    options = parser.parse_args()
    cache = BuildCache(HostToolchain())
    jobs = [job_of(cache, text, options.time) for text in options.games]
    with ThreadPoolExecutor(len(jobs)) as pool:
        is_met = all(list(pool.map(lambda each: watch(*each), jobs)))
    return ExitCode.OK if is_met else ExitCode.FLAGGED


if __name__ == "__main__":
    sys.exit(main())
