"""The experiments by which docs/sip.md explains its results.

With --trials N it also plays N more campaigns of II.a and of the power mix on Linphone.
"""

import argparse
from collections import Counter
from dataclasses import replace

from gamefuzz.analysis.becker import power
from gamefuzz.build.cache import BuildCache
from gamefuzz.build.host import HostToolchain
from gamefuzz.config.experiment import StrategySettings
from gamefuzz.model.limits import Limits
from gamefuzz.model.programs import shipped_programs
from gamefuzz.paths import shipped
from gamefuzz.storage.campaigns import load_campaigns
from gamefuzz.storage.rows import TrialKey
from gamefuzz.targets.programs.preparing import prepare
from gamefuzz.targets.programs.traced import ProgramTracer, TracedProgram, traced_program
from gamefuzz.targets.programs.tracer import CallTracer
from gamefuzz.workflows.benchmark.plan import trial_seed
from gamefuzz.workflows.strategies.campaign import CampaignPlan, run_campaign

CRASHES = (
    ("baresip", "%s%s%s as the host in From", {b"127.0.0.1:5070>;": b"%s%s%s>;"}),
    ("linphone", "port 2147483648 in To", {b"5060>": b"2147483648>"}),
    (
        "linphone",
        "no branch in Via, and a tel: URI in To",
        {b";branch=z9hG4bKq7c1e5": b"", b"<sip:bob@127.0.0.1:5060>": b"<tel:0>"},
    ),
)
"""Each is a change to the INVITE seed."""


def power_of_junk(linphone: TracedProgram) -> None:
    tracer = CallTracer(linphone.prepared, Limits())
    for size in (512, 1024, 2048, 4096):
        trace = tracer.send(b"a" * size + b"\r\n\r\n")
        ((function, _),) = Counter(call.function for call in trace.calls).most_common(1)
        print(f"linphone, {size} letters: power {power(trace.counts):.0f}, mostly from {function}")


def highest_nodes(target: TracedProgram) -> None:
    tracer = ProgramTracer(target.grammar, CallTracer(target.prepared, Limits()))
    groups = (group for group, _ in tracer.trace(target.grammar.seeds[0]).nodes())
    ranks = [f"{path or 'the root'} {rank}" for rank, path, _ in sorted(groups, reverse=True)[:3]]
    print(f"{target.prepared.program.name}, the INVITE's highest ranks: {', '.join(ranks)}")


def crashes_without_the_library(builds: BuildCache, targets: dict[str, TracedProgram]) -> None:
    for name, cause, changes in CRASHES:
        program, message = targets[name].prepared.program, targets[name].grammar.seeds[0].text
        for old, new in changes.items():
            message = message.replace(old, new)
        bare = replace(program, command=("env", "-u", "LD_PRELOAD", *program.command))
        bugs = [
            CallTracer(prepare(builds, it), Limits()).replay(message)[0] for it in (program, bare)
        ]
        loaded, alone = (bug.message if bug else "no failure" for bug in bugs)
        print(f"{name}, {cause}: {loaded}; without the tracer's library: {alone}")


def more_campaigns(linphone: TracedProgram, trials: int) -> None:
    manifest = load_campaigns(shipped("results/published/sip")).manifest
    settings, first = manifest.settings, manifest.games["linphone"].trials + 1
    tracer = ProgramTracer(linphone.grammar, CallTracer(linphone.prepared, Limits()))
    for player in ("II.a", "power mix"):
        best = []
        for trial in range(first, first + trials):
            seed = trial_seed(settings.seed, TrialKey("linphone", player, "taint", 1, trial))
            plan = CampaignPlan(manifest.players[player], settings.messages, {}, seed)
            best.append(f"{max(run_campaign(tracer, plan).powers):.0f}")
        print(f"linphone, {player}, each further campaign's highest power: {', '.join(best)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=0, metavar="N")
    trials, builds = parser.parse_args().trials, BuildCache(HostToolchain())
    targets = {
        name: traced_program(builds, phone, StrategySettings.max_bytes)
        for name, phone in shipped_programs().items()
    }
    power_of_junk(targets["linphone"])
    for target in targets.values():
        highest_nodes(target)
    crashes_without_the_library(builds, targets)
    if trials:
        more_campaigns(targets["linphone"], trials)


if __name__ == "__main__":
    main()
