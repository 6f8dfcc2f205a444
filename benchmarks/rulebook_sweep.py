"""Fuzzes RuleBook games, unedited and with every check on, and confirms each finding in plain RL.

    python benchmarks/rulebook_sweep.py [--seconds 2] [--variants A,B] [--out DIR] GAME.rl ...

A finding is confirmed by a program that holds none of gamefuzz's code: the game, and a `main` that
plays the moves through rlc's standard library and tests the same promise in RL. The examples in
rlc's repository, under tool/rlc/test/examples, make a good set.
"""

import argparse
import contextlib
import io
import json
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import gamefuzz
from gamefuzz.build.cache import BuildCache, RecipeError
from gamefuzz.build.host import HostToolchain
from gamefuzz.build.recipe import CXX, RLC_LIB, Recipe
from gamefuzz.model.findings import Finding, FindingKind
from gamefuzz.model.games import Framework, RuleBookSource
from gamefuzz.paths import shipped
from gamefuzz.targets.rulebook.program import game_model, rlc_recipe
from gamefuzz.targets.rulebook.sources import source_files
from gamefuzz.targets.rulebook.stock import with_classes
from gamefuzz.variants import DEFAULT_VARIANTS, THESIS_VARIANTS

VARIANTS = (
    *(variant.name for variant in THESIS_VARIANTS if variant.framework is Framework.RULEBOOK),
    DEFAULT_VARIANTS[Framework.RULEBOOK].name,
)
PLAIN_SECONDS = 20
AS_MAIN = "-Wl,--defsym=main=rl_plain_main_"

PROMISES = {
    "dead_end": [
        "let any : Any{frame}Action",
        "for each in enumerate(any):",
        "    if can apply(each, game):",
        "        return true",
        "return game.is_done()",
    ],
    "invariant": ["return invariant(game)"],
    # rlc's own parser refuses a BInt that is outside its range.
    "bint_range": ["let copy : {frame}", "return from_string(copy, to_string(game))"],
    "get_num_players": ["return get_num_players() > 0"],
    "get_current_player": [
        "let player = get_current_player(game)",
        "return game.is_done() or (player >= -1 and player < get_num_players())",
    ],
    "score": [
        "let player = 0",
        "while player < get_num_players():",
        "    let value = score(game, player)",
        "    if !(value - value == value - value):",
        "        return false",
        "    player = player + 1",
        "return true",
    ],
    "pretty_print": ["pretty_print(game)", "return true"],
}
"""The body of an RL function that returns whether a game keeps the promise of a check."""

MAIN = """
import action
import serialization.print

fun plain_holds({frame} game) -> Bool:
{promise}

fun plain_move({frame} game, String text) -> Bool:
    let action : Any{frame}Action
    if !from_string(action, text):
        return false
    if !(can apply(action, game)):
        return false
    apply(action, game)
    return true

fun plain_main():
{steps}
    if !plain_holds(game):
        print("promise broken")
"""


def plain_steps(finding: Finding, start: str) -> Iterator[str]:
    """Plays the moves, and says when the last of them is about to be made."""
    last = 'print("last move")'
    yield from [last] * (not finding.moves)
    yield f"let game = {start}"
    for number, move in enumerate(finding.moves, 1):
        if number == len(finding.moves):
            # A game whose state rlc cannot read back at all would confirm anything.
            yield from ["if !plain_holds(game):", "    return"] * (finding.check == "bint_range")
            yield last
        yield from (f"if !plain_move(game, {json.dumps(move)}s):", "    return")


def is_confirmed(cache: BuildCache, finding: Finding) -> bool:
    """Whether the plain program gets as far as the last move, and then fails as the finding did."""
    assert isinstance(finding.source, RuleBookSource)
    model = game_model(cache, finding.source)
    frame = model.state.type.name
    promise = PROMISES.get(finding.check or "", ["return true"])
    main = MAIN.format(
        frame=frame,
        promise="\n".join(f"    {line.format(frame=frame)}" for line in promise),
        steps="\n".join(f"    {line}" for line in plain_steps(finding, model.start)),
    )
    files = with_classes(source_files(finding.source), model)
    files[next(iter(files))] += b"\n" + main.encode()
    game = rlc_recipe(files, "game.o", "--compile")
    link = (CXX, "-no-pie", "game.o", f"{RLC_LIB}/libruntime.a", AS_MAIN, "-o", "plain")
    try:
        binary = cache.make(Recipe("the plain game", (link,), ("plain",), needs=(game,))) / "plain"
        ran = subprocess.run([binary], capture_output=True, timeout=PLAIN_SECONDS, check=False)
    except RecipeError as error:
        print(error, file=sys.stderr)
        return False
    except subprocess.TimeoutExpired as timeout:
        return finding.kind is FindingKind.HANG and b"last move" in (timeout.stdout or b"")
    if finding.kind in (FindingKind.INVARIANT, FindingKind.DEAD_END):
        return b"promise broken" in ran.stdout
    if finding.kind is FindingKind.ASSERTION:
        return b"last move" in ran.stdout and ran.returncode == -signal.SIGABRT
    return b"last move" in ran.stdout and ran.returncode < 0


def sweep_one(game: Path, variant: str, seconds: float, out: Path) -> Iterator[tuple[str, str]]:
    """Each status, which is clean, found, warned, unconfirmed, refused or failed, with details."""
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            result = gamefuzz.fuzz(
                game, out, variant=variant, time=seconds, seed=1, shrink_time=5, keep_going=True
            )
    except gamefuzz.GamefuzzError as error:
        yield "refused" if isinstance(error, gamefuzz.InputError) else "failed", str(error)
        return
    yield from (("unconfirmed", text) for text in result.unconfirmed)
    yield from (("warned", warning.text) for warning in result.warnings)
    cache = BuildCache(HostToolchain())
    for finding in (bug.finding for bug in result.findings):
        # A planted bug is a call of the harness, so a plain program has no way to show it.
        is_real = finding.kind is FindingKind.PLANTED_BUG or is_confirmed(cache, finding)
        detail = f"{len(finding.moves)} moves, at {finding.location}: {finding.message}"
        yield "found" if is_real else "unconfirmed", detail
    if not (result.findings or result.unconfirmed):
        yield "clean", f"{result.tally}, {len(result.unreached or ())} actions never reached"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "games", nargs="*", type=Path, default=sorted(shipped("games/rl").glob("*.rl"))
    )
    parser.add_argument("--seconds", type=float, default=2.0)
    parser.add_argument("--variants", type=lambda names: names.split(","), default=VARIANTS)
    parser.add_argument("--out", type=Path, help="keep the findings here")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for number, game in enumerate(options.games, 1):
            for variant in options.variants:
                out = (options.out or Path(scratch)) / f"{number}-{game.stem}" / variant
                for status, detail in sweep_one(game, variant, options.seconds, out):
                    counts[status] += 1
                    print(f"{game.stem:22} {variant:15} {status:12}", *detail.split(), flush=True)
    bad = counts["unconfirmed"] + counts["refused"] + counts["failed"]
    print(f"clean: {counts['clean']}; bugs found: {counts['found']}; warnings: {counts['warned']}")
    print(f"unconfirmed, refused or failed: {bad} (goal: 0)")
    return int(bad > 0)


if __name__ == "__main__":
    sys.exit(main())
