"""Plays each game against itself, which must show no difference, and measures what that costs.

Prints a Markdown table of the CPU time of a move, alone and in step, with no check on. The game
then plays once more in step with every check on, since a check must not disturb it either.
"""

import argparse
import resource
from dataclasses import replace

from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.engines import Search
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.model.against import Against
from gamefuzz.model.limits import Limits
from gamefuzz.model.variants import Variant
from gamefuzz.runtime.record import Ending, Record
from gamefuzz.targets.linking import KINDS, Target, build_target
from gamefuzz.variants import VARIANTS
from gamefuzz.workflows.fuzzing.arguments import chosen_variant, resolve_game

GAMES = (
    *("tic_tac_toe", "blackjack", "backgammon"),
    *(f"openspiel:{name}" for name in ("tic_tac_toe", "goofspiel", "backgammon", "chess")),
)
OUT_OF_REACH = 1_000_000
"""A depth at which no planted bug ends the run."""


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(
    target: Target, variant: Variant, seconds: float, checks: tuple[int, ...] = ()
) -> tuple[Record, float]:
    """The record, and the microseconds of CPU time for a move."""
    search = Search(1, variant.options["libfuzzer"])
    job = Job(target.binary, LIBFUZZER.name, search, OUT_OF_REACH, Limits(seconds), checks=checks)
    before = cpu_seconds()
    record = supervise(job).record
    return record, (cpu_seconds() - before) * 1e6 / max(record.moves, 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES)
    parser.add_argument("--seconds", type=float, default=3)
    arguments = parser.parse_args()
    divergences = 0
    print("| game | µs a move alone | in step | ratio | endings |\n| --- | --: | --: | --: | --- |")
    with open_toolchain(None) as toolchain:
        cache = BuildCache(toolchain)
        for name in arguments.games:
            game = resolve_game(name)
            default, source = chosen_variant(game, None)
            # A search would count its own work, and its replays where it cannot copy, as the cost.
            variant = VARIANTS[default.forerunner or default.name]
            kind = KINDS[source.framework]
            variant = replace(variant, checks=kind.offered_checks(cache, source))
            single = build_target(cache, game, variant, LIBFUZZER)
            pair = build_target(cache, game, variant, LIBFUZZER, against=Against(source))
            _, alone = run(single, variant, arguments.seconds)
            plain, in_step = run(pair, variant, arguments.seconds)
            checked, _ = run(pair, variant, arguments.seconds, kind.check_numbers(variant.checks))
            endings = ", ".join(each.ending.name.lower() for each in (plain, checked))
            print(f"| {name} | {alone:.2f} | {in_step:.2f} | {in_step / alone:.1f} | {endings} |")
            for record in (plain, checked):
                if record.ending is Ending.DIVERGENCE or (record.in_other and record.message):
                    divergences += 1
                    print(record.message)
    return int(divergences > 0)


if __name__ == "__main__":
    raise SystemExit(main())
