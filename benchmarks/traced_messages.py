"""Traced messages a second at depth 1, and how long `make strategies` takes.

A rate covers the whole loop of one campaign: choosing, mutating, tracing and scoring.
"""

import argparse
import subprocess
import sys
import tempfile
import time

from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.config import load_experiment
from gamefuzz.model.limits import Limits
from gamefuzz.model.strategies import STRATEGIES
from gamefuzz.model.tracing import Conditions
from gamefuzz.targets.traced import traced_game
from gamefuzz.workflows.strategies.campaign import CampaignPlan, run_campaign
from gamefuzz.workflows.strategies.serving import open_tracer
from gamefuzz.workflows.strategies.templates import read_template, template_path

GOAL_RATE = 500
GOAL_SECONDS = 300


def slowest_rate(messages: int | None) -> float:
    experiment = load_experiment("strategies")
    settings = experiment.strategies
    count = messages or settings.messages
    limits = Limits(None, experiment.hang_limit_seconds, experiment.memory_limit_mb)
    rates = []
    with open_toolchain(None) as toolchain:
        for entry in experiment.games:
            path = template_path(entry)
            assert path
            target = traced_game(BuildCache(toolchain), entry.game)
            template = read_template(path, target.paths)
            for name in STRATEGIES:
                start = time.perf_counter()
                with open_tracer(target, Conditions(1, limits, settings.max_moves)) as tracer:
                    run_campaign(tracer, CampaignPlan(({name: 1},), count, template, 1))
                rates.append(count / (time.perf_counter() - start))
                print(f"{entry.game.name}, {name}: {rates[-1]:,.0f} messages a second")
    return min(rates)


def whole_run_seconds() -> float:
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "gamefuzz", "strategies", "strategies", "--out", scratch]
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, help="measure only the rates, over so many")
    messages = parser.parse_args().messages
    rate = slowest_rate(messages)
    print(f"the slowest campaign: {rate:,.0f} messages a second (goal: at least {GOAL_RATE})")
    if messages:
        return int(rate < GOAL_RATE)
    seconds = whole_run_seconds()
    print(f"the shipped config: {seconds:.0f} s (goal: at most {GOAL_SECONDS} s on 2 cores)")
    return int(rate < GOAL_RATE or seconds > GOAL_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
