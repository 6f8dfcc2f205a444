"""How much of a game's own code rlc-turbo reaches in 1 s, against rlc-stock in 10 s.

Each trial fuzzes from an empty corpus. The binary that found the corpus then turns each input
into moves, and all variants' moves are played on one common build: the game with the plain
player, unoptimised, so that nothing is inlined or merged. The count is of that build's
control-flow edges, in functions written in the game's own files. The driver, the standard library
and the functions that rlc makes up to copy and drop values have no counters.

The goal is judged on the moves played. The figure "with rejected" also replays the picks that the
game refused, which reach the false branches of preconditions and nothing else of a game. A variant
that picks only legal moves avoids those by design.

A corpus holds only the inputs that its own build found new, so each count is a lower bound. A
crash of the game ends a trial early. That trial counts with what it had reached, the crashing
input included, and the table says how many ended so and when.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.host import HostToolchain
from gamefuzz.build.recipe import CC, CXX, OPTIMISATION, RLC_LIB, WARNINGS, Recipe
from gamefuzz.engines import Search
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.errors import ExitCode, GamefuzzError, MachineError
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.execution.verdict import judge
from gamefuzz.model.games import Framework, Game, RuleBookSource
from gamefuzz.model.limits import Limits
from gamefuzz.paths import PACKAGE, shipped
from gamefuzz.runtime.record import create_record, target_environment
from gamefuzz.storage.rows import Outcome, TrialKey
from gamefuzz.targets.linking import build_target, runtime_of
from gamefuzz.targets.rulebook.driver import emit_driver
from gamefuzz.targets.rulebook.llvm import portable_ir
from gamefuzz.targets.rulebook.program import CHECKS, game_model, rlc_recipe
from gamefuzz.targets.rulebook.sources import source_files
from gamefuzz.variants import PLAYERS, VARIANTS
from gamefuzz.workflows.benchmark.plan import trial_seed

SECONDS = {"rlc-stock": 10.0, "rlc-turbo": 1.0, "rlc-random": 1.0, "rlc-turbo-no-swarm": 1.0}
REPLAY_SECONDS = 5.0
MEMORY_MB = 2048

BATCH = Recipe(
    "the batch replayer",
    ((CC, "-std=c17", "-D_GNU_SOURCE", OPTIMISATION, *WARNINGS, "-c", "coverage.c"),),
    ("coverage.o",),
    {
        path.name: path.read_bytes()
        for path in (Path(__file__).with_suffix(".c"), PACKAGE / "runtime/record/record.h")
    },
)
GUARD = "__sanitizer_cov_trace_pc_guard"
WRAPS = (f"-Wl,--wrap=main,--wrap={GUARD},--wrap={GUARD}_init",)
TRANSCRIBER = replace(
    LIBFUZZER, objects=(*LIBFUZZER.objects, BATCH), link_flags=(*LIBFUZZER.link_flags, *WRAPS)
)


@dataclass(frozen=True)
class Builds:
    name: str
    depth: int
    common: Path
    fuzzers: dict[str, Path]
    transcribers: dict[str, Path]


@dataclass(frozen=True)
class Reach:
    played: int
    with_rejected: int
    edges: int
    crash: tuple[float, str] | None
    """When the trial ended early, and why."""


def only_own_code(ir: bytes, own_lines: dict[str, int]) -> bytes:
    """Turns coverage off in each function that does not start on one of the game's own lines."""
    files = dict(re.findall(rb'(?m)^!(\d+) = !DIFile\(filename: "(?:\./)?([^"]*)"', ir))
    folders = dict(re.findall(rb'(?m)^!(\d+) = !DIFile\(.*directory: "(?:\./?)?([^"]*)"', ir))
    described = rb"(?m)^!(\d+) = distinct !DISubprogram\(.*? file: !(\d+), line: (\d+)"
    own = {
        number
        for number, file, line in re.findall(described, ir)
        if int(line) <= own_lines.get(str(Path(folders[file].decode(), files[file].decode())), 0)
    }
    if not own:
        raise MachineError("rlc's debug information names no function of the game")

    def marked(define: re.Match[bytes]) -> bytes:
        attribute = b"" if define[3] in own else b" nosanitize_coverage"
        return define[1] + attribute + define[2]

    return re.sub(rb"(?m)^(define .*?)((?: comdat\S*)?(?: !dbg !(\d+))? \{)$", marked, ir)


def common_build(cache: BuildCache, source: RuleBookSource) -> Path:
    player, files = PLAYERS[Framework.RULEBOOK], source_files(source)
    own_lines = {name: len(text.splitlines()) for name, text in files.items()}
    files[next(iter(files))] += b"\n\n" + emit_driver(game_model(cache, source), player).encode()
    ir = (cache.make(rlc_recipe(files, "game.ll", "--ir", "-g", *CHECKS)) / "game.ll").read_bytes()
    guards = "-fsanitize-coverage=edge,no-prune,trace-pc-guard"
    objects = ("game.o", "runtime.o", "coverage.o", f"{RLC_LIB}/libruntime.a")
    commands = (
        (CC, "-O0", guards, "-w", "-c", "game.ll"),
        (CXX, "-no-pie", *objects, *WRAPS, "-o", "common"),
    )
    marked = {"game.ll": only_own_code(portable_ir(ir), own_lines)}
    needs = (runtime_of(player), BATCH)
    return cache.make(Recipe("the common build", commands, ("common",), marked, needs)) / "common"


def build(cache: BuildCache, path: Path, depth: int) -> Builds:
    source = RuleBookSource(path)
    game = Game(path.stem, rl=source)
    fuzzers, transcribers = (
        {name: build_target(cache, game, VARIANTS[name], engine).binary for name in SECONDS}
        for engine in (LIBFUZZER, TRANSCRIBER)
    )
    name = f"{path.parent.name}/{path.stem}" if path.stem == "main" else path.stem
    return Builds(name, depth, common_build(cache, source), fuzzers, transcribers)


def replay_all(binary: Path, variable: str, files: Sequence[Path], depth: int) -> bytes:
    """The edges taken, one byte each. The files share a folder, which gets their transcripts."""
    folder = files[0].parent
    create_record(folder / "record", max(file.stat().st_size for file in files))
    subprocess.run(
        [binary, variable, *(file.name for file in files)],
        cwd=folder,
        env=target_environment(folder / "record", depth=depth, cap_seconds=REPLAY_SECONDS),
        stdout=subprocess.DEVNULL,
        check=True,
    )
    return (folder / "edges").read_bytes()


def attempts(transcript: bytes, *, rejected: bool) -> Iterator[bytes]:
    """A transcript's moves as lines of a script. One that has no verdict crashed the game."""
    for line, verdict in re.findall(rb"(?m)^\?(.*\n)(~?)", transcript):
        if rejected or not verdict:
            yield line


def count(builds: Builds, inputs: Sequence[Path], *, rejected: bool) -> bytes:
    scripts = [each.with_suffix(".script") for each in inputs]
    for each, script in zip(inputs, scripts, strict=True):
        transcript = each.with_suffix(".transcript").read_bytes()
        script.write_bytes(b"".join(attempts(transcript, rejected=rejected)))
    return replay_all(builds.common, "GAMEFUZZ_SCRIPT", scripts, builds.depth)


def trial(builds: Builds, variant: str, seed: int, number: int) -> Reach:
    limits = Limits(SECONDS[variant], hang_seconds=25.0, memory_mb=MEMORY_MB)
    key = TrialKey(builds.name, variant, LIBFUZZER.name, builds.depth, number)
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder)
        search = Search(
            trial_seed(seed, key), dict(VARIANTS[variant].options.get("libfuzzer", {})), corpus
        )
        seen = supervise(Job(builds.fuzzers[variant], LIBFUZZER.name, search, builds.depth, limits))
        verdict = judge(seen, limits)
        if verdict is None or verdict.seconds is None:
            raise MachineError(f"{builds.name}, {variant}: {verdict and verdict.detail}")
        crash = None
        if verdict.outcome is not Outcome.TIMEOUT:
            crash = verdict.seconds, verdict.detail or verdict.reason.value
            (corpus / "crash").write_bytes(seen.record.input)
        (corpus / "empty").touch()  # libFuzzer runs it first, and never saves it.
        inputs = sorted(corpus.iterdir())
        replay_all(builds.transcribers[variant], "GAMEFUZZ_INPUT", inputs, builds.depth)
        played, tried = (count(builds, inputs, rejected=each) for each in (False, True))
    return Reach(sum(played), sum(tried), len(played), crash)


def show(name: str, reaches: dict[str, list[Reach]]) -> bool:
    """Prints one game's medians, and says whether they meet the goal."""
    played = {key: statistics.median(each.played for each in runs) for key, runs in reaches.items()}
    is_met = played["rlc-turbo"] >= played["rlc-stock"]
    print(
        f"{name}, {reaches['rlc-stock'][0].edges} edges: rlc-turbo {played['rlc-turbo']:g} "
        f"(goal: at least {played['rlc-stock']:g}, {'met' if is_met else 'MISSED'})"
    )
    for variant, runs in reaches.items():
        counts = [each.played for each in runs]
        print(
            f"  {variant:<10} {SECONDS[variant]:>2g} s: median {played[variant]:g} "
            f"({min(counts)} to {max(counts)} in {len(runs)} trials), "
            f"with rejected {statistics.median(each.with_rejected for each in runs):g}"
        )
        if crashes := [each.crash for each in runs if each.crash]:
            print(
                f"    {len(crashes)} ended early, at a median of "
                f"{statistics.median(seconds for seconds, _ in crashes):.3f} s: "
                + "; ".join(dict.fromkeys(why for _, why in crashes))
            )
    sys.stdout.flush()
    return is_met


def measure(options: argparse.Namespace) -> bool:
    cache, met = BuildCache(HostToolchain()), []
    with ThreadPoolExecutor(options.jobs) as threads:
        try:
            # Every build first, so that no compiler takes time from a trial.
            built = list(threads.map(lambda path: build(cache, path, options.depth), options.games))
            numbers = range(1, options.trials + 1)
            running = [
                {
                    name: [threads.submit(trial, builds, name, options.seed, n) for n in numbers]
                    for name in SECONDS
                }
                for builds in built
            ]
            for builds, trials in zip(built, running, strict=True):
                reaches = {name: [each.result() for each in runs] for name, runs in trials.items()}
                met.append(show(builds.name, reaches))
        finally:
            threads.shutdown(cancel_futures=True)
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "games",
        nargs="*",
        type=Path,
        default=[shipped("games/examples/nim.rl")],
        help="each game's main .rl file",
    )
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--depth", type=int, default=1, help="for a game that asks bug_depth()")
    options = parser.parse_args()
    if min(options.trials, options.jobs, options.depth) < 1:
        parser.error("--trials, --jobs and --depth must be at least 1")
    try:
        return ExitCode.OK if measure(options) else ExitCode.FLAGGED
    except GamefuzzError as error:
        print(error, file=sys.stderr)
        return error.exit_code


if __name__ == "__main__":
    sys.exit(main())
