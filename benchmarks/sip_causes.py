"""The experiments by which docs/sip.md explains its results."""

from collections import Counter
from dataclasses import replace

from gamefuzz.analysis.becker import power
from gamefuzz.build.cache import BuildCache
from gamefuzz.build.host import HostToolchain
from gamefuzz.config.experiment import StrategySettings
from gamefuzz.files import scratch_folder
from gamefuzz.model.limits import Limits
from gamefuzz.model.programs import shipped_programs
from gamefuzz.paths import shipped
from gamefuzz.storage.campaigns import load_campaigns
from gamefuzz.storage.program_findings import load_program_finding
from gamefuzz.targets.programs.preparing import prepare
from gamefuzz.targets.programs.traced import ProgramTracer, TracedProgram, traced_program
from gamefuzz.targets.programs.tracer import CallTracer
from gamefuzz.workflows.bundles.unpack import unpack

PUBLISHED = shipped("results/published/sip")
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
    """Sends each of CRASHES, and one message for each distinct failure of the published run."""
    cases = []
    for name, cause, changes in CRASHES:
        message = targets[name].grammar.seeds[0].text
        for old, new in changes.items():
            message = message.replace(old, new)
        cases.append((name, cause, message))
    with scratch_folder() as folder, (PUBLISHED / "findings.tar.gz").open("rb") as archive:
        unpack(archive, folder)
        for bug in load_campaigns(PUBLISHED).distinct_bugs:
            message = load_program_finding(folder / bug.finding).message
            cases.append((bug.game, bug.finding, message))
    for name, cause, message in cases:
        program = targets[name].prepared.program
        bare = replace(program, command=("env", "-u", "LD_PRELOAD", *program.command))
        bugs = [
            CallTracer(prepare(builds, it), Limits()).replay(message)[0] for it in (program, bare)
        ]
        loaded, alone = (bug.message if bug else "no failure" for bug in bugs)
        print(f"{name}, {cause}: {loaded}; without the tracer's library: {alone}")


def main() -> None:
    builds = BuildCache(HostToolchain())
    targets = {
        name: traced_program(builds, phone, StrategySettings.max_bytes)
        for name, phone in shipped_programs().items()
    }
    power_of_junk(targets["linphone"])
    for target in targets.values():
        highest_nodes(target)
    crashes_without_the_library(builds, targets)


if __name__ == "__main__":
    main()
