"""Fuzzes every game that OpenSpiel registers, and confirms each finding with pyspiel alone.

    python benchmarks/openspiel_sweep.py [--out FILE] [--jobs 2] [--variant V] [NAME ...]

Each game gets `gamefuzz fuzz --keep-going --vary-parameters`, for longer if it has more parameters.
Its row is appended to FILE when it is done, and the same command goes on with the games that have
none. benchmarks/openspiel_defects.py turns the rows into a page.
"""

import argparse
import json
import os
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path
from typing import Any

import pyspiel
from openspiel_games import chosen_games, game_files, parameters_of, spec_of
from openspiel_scripts import confirm, moves_of

import gamefuzz
from gamefuzz.errors import GamefuzzError, InputError
from gamefuzz.model.findings import Finding, FindingKind
from gamefuzz.model.games import Framework, source_settings
from gamefuzz.targets.openspiel import specs
from gamefuzz.variants import VARIANTS

Row = dict[str, Any]

SECONDS_A_GAME = 4
SECONDS_A_PARAMETER = 2.5
MOST_SECONDS = 30
SHRINK_SECONDS = 3
HANG_SECONDS = 25
SEED = 1


def sweep_game(name: str, scale: float, variant: str | None = None) -> Row:
    """Runs in a process of its own, so that the CPU time of all its children is this game's."""
    began, cpu = time.monotonic(), sum(os.times()[:4])
    seconds = min(SECONDS_A_GAME + SECONDS_A_PARAMETER * len(parameters_of(name)), MOST_SECONDS)
    row: Row = {"game": name, "findings": [], "unconfirmed": []}
    with game_files() as folder, redirect_stderr(StringIO()):
        try:
            row |= _fuzz(name, folder, scale * seconds, variant)
        except GamefuzzError as error:
            status = "refused" if isinstance(error, InputError) else "failed"
            row |= {"status": status, "detail": str(error)}
        portable: Row = json.loads(json.dumps(row).replace(f"{folder}/", ""))
    return portable | {
        "wall_seconds": round(time.monotonic() - began, 1),
        "cpu_seconds": round(sum(os.times()[:4]) - cpu, 1),
    }


def _fuzz(name: str, folder: str, seconds: float, variant: str | None) -> Row:
    result = gamefuzz.fuzz(
        f"openspiel:{spec_of(name, folder)}",
        Path(folder, "findings"),
        variant=variant,
        time=seconds,
        seed=SEED,
        keep_going=True,
        vary_parameters=True,
        shrink_time=SHRINK_SECONDS,
        hang_limit=HANG_SECONDS,
    )
    taken = Counter((result.variations or {}).values())
    return {
        "status": "fuzzed",
        "variant": result.variant,
        "seconds": round(result.seconds, 1),
        "execs": result.tally.execs,
        "moves": result.tally.moves,
        "checks_run": list(result.checks_run),
        "variations": {"fuzzed": taken[True], "refused": taken[False], "untried": taken[None]},
        "findings": [_confirmed(name, bug.finding, folder) for bug in result.findings],
        "unconfirmed": [text.partition("\n")[0] for text in result.unconfirmed],
    }


def _confirmed(name: str, finding: Finding, folder: str) -> Row:
    spec = source_settings(finding.source)["spec"]
    is_dead_end = finding.kind is FindingKind.DEAD_END
    message = f"dead-end: {finding.message}" if is_dead_end else finding.message
    moves = moves_of(finding.moves)
    confirmation = confirm(_with_fixed_seeds(spec), moves, finding.check, message, folder)
    return {
        "spec": spec,
        "is_varied": specs.tidy(spec) != specs.tidy(spec_of(name, folder)),
        "kind": finding.kind.value,
        "check": finding.check,
        "message": message,
        "location": finding.location,
        "moves": moves,
        "script": confirmation.script,
        "pyspiel": confirmation.symptom,
    }


def _with_fixed_seeds(spec: str) -> str:
    """gamefuzz gives 0 to a seed that a game would otherwise choose for itself."""
    name, given = specs.split(spec)
    seeds = [key for key in parameters_of(name) if key.endswith("seed")]
    read = pyspiel.load_game(spec).get_parameters() if seeds else {}
    free = (key for key in seeds if read.get(key, -1) < 0)
    return specs.join(name, dict.fromkeys(free, "0") | given)


def read_rows(path: Path) -> dict[str, Row]:
    """The last row of each game. A line that an interruption cut short is left out."""
    lines = path.read_text().splitlines() if path.exists() else []
    rows = {}
    for line in lines:
        try:
            row = json.loads(line)
        except json.JSONDecodeError:
            continue
        rows[row["game"]] = row
    return rows


def _show(row: Row) -> None:
    print(f"{row['game']}: {row['status']} {row.get('detail', '')}".rstrip())
    for found in row["findings"]:
        mark = "confirmed" if found["pyspiel"] else "NOT CONFIRMED"
        print(f"  {mark}: {found['spec']}: {found['message'].splitlines()[0]}")
    for text in row["unconfirmed"]:
        print(f"  NOT REPEATED: {text}")
    sys.stdout.flush()


def _sweep(names: list[str], out: Path, jobs: int, scale: float, variant: str | None) -> None:
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("a") as file, ProcessPoolExecutor(jobs) as pool:
        if out.read_text().rpartition("\n")[2]:
            file.write("\n")
        try:
            sweeps = [pool.submit(sweep_game, name, scale, variant) for name in names]
            for done in as_completed(sweeps):
                print(json.dumps(done.result()), file=file, flush=True)
                _show(done.result())
        finally:
            pool.shutdown(cancel_futures=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="default: every registered game")
    parser.add_argument("--out", type=Path, default=Path("results/openspiel-sweep.jsonl"))
    parser.add_argument("--jobs", type=int, default=2, help="games at a time")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies each game's time")
    variants = [name for name, it in VARIANTS.items() if it.framework is Framework.OPENSPIEL]
    parser.add_argument("--variant", choices=variants, metavar="V", help="default: that of fuzz")
    options = parser.parse_args()
    names = chosen_games(options.names)
    done = {name for name, row in read_rows(options.out).items() if row["status"] != "failed"}
    try:
        left = [it for it in names if it not in done]
        _sweep(left, options.out, options.jobs, options.scale, options.variant)
    except KeyboardInterrupt:
        print(f"Interrupted. The finished games are in {options.out}; run this again to go on.")
        return 130
    rows = [row for name, row in read_rows(options.out).items() if name in names]
    statuses = Counter(row["status"] for row in rows)
    findings = [found for row in rows for found in row["findings"]]
    confirmed = sum(bool(found["pyspiel"]) for found in findings)
    doubtful = len(findings) - confirmed + sum(len(row["unconfirmed"]) for row in rows)
    print(f"fuzzed: {statuses['fuzzed']} of {len(names)}; refused: {statuses['refused']}")
    print(f"failed: {statuses['failed']} (goal: 0)")
    print(f"findings confirmed with pyspiel: {confirmed}; not: {doubtful} (goal: 0)")
    print(f"CPU time, builds included: {sum(row['cpu_seconds'] for row in rows) / 60:.1f} minutes")
    return int(statuses["failed"] > 0 or doubtful > 0)


if __name__ == "__main__":
    sys.exit(main())
