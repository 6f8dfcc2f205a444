"""What tracing each phone costs and sees, and how far campaigns with one seed differ.

Prints the two Markdown tables of docs/programs.md.
"""

import argparse
import os
import statistics
from dataclasses import replace

from _tables import print_table

from gamefuzz.analysis.becker import running_payoff
from gamefuzz.build.cache import BuildCache
from gamefuzz.build.host import HostToolchain
from gamefuzz.config.experiment import StrategySettings
from gamefuzz.model.limits import Limits
from gamefuzz.model.programs import Program, shipped_programs
from gamefuzz.targets.programs.traced import ProgramTracer, traced_program
from gamefuzz.targets.programs.tracer import CallTracer
from gamefuzz.workflows.strategies.campaign import CampaignPlan, run_campaign
from gamefuzz.workflows.strategies.templates import default_template

TIMED_MESSAGES = 10
MIX = {"II.b": 0.5, "IV": 0.5}


def cpu_seconds() -> float:
    """Of this process and of all that it has waited for."""
    return sum(os.times()[:4])


def seed_row(builds: BuildCache, phone: Program) -> list[str]:
    target = traced_program(builds, phone, StrategySettings.max_bytes)
    tracer = CallTracer(target.prepared, Limits())
    invite = next(it.text for it in target.grammar.seeds if it.text.startswith(b"INVITE"))
    start = cpu_seconds()
    traces = [tracer.send(invite) for _ in range(TIMED_MESSAGES)]
    milliseconds = (cpu_seconds() - start) * 1000 / TIMED_MESSAGES
    first, same = traces[0], sum(trace.calls == traces[0].calls for trace in traces)
    return [
        phone.name,
        "re-tainting" if phone.retaint else "copies",
        f"{milliseconds:.0f}",
        f"{len(first.calls):,}",
        f"{len(first.counts):,}",
        f"{first.reached:.0%}",
        f"{first.followed:.0%}",
        f"{same} of {TIMED_MESSAGES}",
    ]


def spread_row(builds: BuildCache, phone: Program, messages: int, repeats: int) -> list[str]:
    target = traced_program(builds, phone, StrategySettings.max_bytes)
    tracer = ProgramTracer(target.grammar, CallTracer(target.prepared, Limits()))
    plan = CampaignPlan((MIX,), messages, default_template(target.paths), seed=1)
    runs = [run_campaign(tracer, plan) for _ in range(repeats)]
    scores = zip(*(zip(run.entropies, run.powers, strict=True) for run in runs), strict=True)
    cells = [phone.name, f"{sum(len(set(each)) == 1 for each in scores)} of {messages}"]
    for series in ([run.entropies for run in runs], [run.powers for run in runs]):
        payoffs = [running_payoff(each)[-1] for each in series]
        cells.append(f"{(max(payoffs) - min(payoffs)) / statistics.mean(payoffs):.2%}")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    builds, phones = BuildCache(HostToolchain()), shipped_programs().values()
    print_table(
        ["phone", "taint", "CPU, ms", "calls", "backtraces", "reached", "followed", "equal traces"],
        (seed_row(builds, replace(it, retaint=way)) for it in phones for way in (False, True)),
    )
    print_table(
        ["phone", "messages with equal scores", "spread of entropy", "spread of power"],
        (spread_row(builds, it, arguments.messages, arguments.repeats) for it in phones),
    )


if __name__ == "__main__":
    main()
