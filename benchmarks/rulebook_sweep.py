"""Fuzzes RuleBook games, unedited, under the thesis's four variants and the default one.

    python benchmarks/rulebook_sweep.py [--seconds 2] [--out DIR] GAME.rl ...

The examples in rlc's repository, under tool/rlc/test/examples, make a good set.
"""

import argparse
import contextlib
import io
import sys
import tempfile
from collections import Counter
from pathlib import Path

import gamefuzz
from gamefuzz.model.games import Framework
from gamefuzz.paths import shipped
from gamefuzz.variants import HUNTERS, THESIS_VARIANTS

VARIANTS = (
    *(variant.name for variant in THESIS_VARIANTS if variant.framework is Framework.RULEBOOK),
    HUNTERS[Framework.RULEBOOK].name,
)


def sweep_one(game: Path, variant: str, seconds: float, out: Path) -> tuple[str, str]:
    """A status, which is clean, found, unconfirmed, refused or failed, and its details."""
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            hunt = gamefuzz.fuzz(game, out, variant=variant, time=seconds, seed=1, shrink_time=5)
    except gamefuzz.GamefuzzError as error:
        return "refused" if isinstance(error, gamefuzz.InputError) else "failed", str(error)
    if hunt.unconfirmed:
        return "unconfirmed", hunt.unconfirmed[0]
    if hunt.findings:
        finding = hunt.findings[0].finding
        return "found", f"{finding.kind}, {len(finding.moves)} moves, at {finding.location}"
    return "clean", f"{hunt.tally}, {len(hunt.unreached or ())} actions never reached"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "games", nargs="*", type=Path, default=sorted(shipped("games/rl").glob("*.rl"))
    )
    parser.add_argument("--seconds", type=float, default=2.0)
    parser.add_argument("--out", type=Path, help="keep the findings here")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for number, game in enumerate(options.games, 1):
            for variant in VARIANTS:
                out = (options.out or Path(scratch)) / f"{number}-{game.stem}" / variant
                status, detail = sweep_one(game, variant, options.seconds, out)
                counts[status] += 1
                print(f"{game.stem:22} {variant:15} {status:12}", *detail.split(), flush=True)
    bad = counts["unconfirmed"] + counts["refused"] + counts["failed"]
    print(f"clean: {counts['clean']}; found a bug: {counts['found']}")
    print(f"unconfirmed, refused or failed: {bad} of {counts.total()} (goal: 0)")
    return int(bad > 0)


if __name__ == "__main__":
    sys.exit(main())
