"""Results folders made of generated rows, for tests of the analysis and the pages."""

from datetime import UTC, datetime, timedelta

import numpy as np

from gamefuzz.analysis.cells import grid_of
from gamefuzz.storage.journal import JOURNAL, encode_row
from gamefuzz.storage.manifest import MANIFEST, Manifest
from gamefuzz.storage.reader import Results, trials_frame
from gamefuzz.storage.rows import Outcome, TrialRow
from gamefuzz.storage.versioned import encode_model
from gamefuzz.variants import VARIANTS


def row(variant, trial, outcome, seconds=None, execs=None, game="nim", depth=1, **more):
    engine = more.pop("engine", "libfuzzer")
    return TrialRow(
        game, variant, engine, depth, trial, trial, Outcome(outcome), seconds, execs, **more
    )


def drawn_rows(variant, mean_execs, *, trials=10, exec_time=1e-4, cap=10.0, seed=0, **where):
    """Trials whose execs to the bug are exponential, cut off at the cap."""
    random = np.random.default_rng(seed)
    rows = []
    for trial in range(1, trials + 1):
        pace = exec_time * random.uniform(0.9, 1.1)
        needed = 1 + int(random.exponential(mean_execs))
        execs = min(needed, int(cap / pace))
        outcome, seconds = ("found", execs * pace) if execs == needed else ("timeout", cap + pace)
        picks = {"moves": 6 * execs, "unavailable_picks": 3 * execs, "illegal_picks": execs}
        rows.append(row(variant, trial, outcome, seconds, execs, **picks, **where))
    return rows


def manifest_for(rows, *, cap=10.0, day=0, cpu="Test CPU", trials=None, flags=None, name="trial"):
    """Plans every depth of the rows for every variant. Unknown labels stand for rlc-full."""
    games = {
        game: {
            "depths": sorted({each.depth for each in rows if each.game == game}),
            "trials": trials or max(each.trial for each in rows if each.game == game),
            "sources": {"rl": {"main": "game.rl", "files": {"game.rl": "0" * 64}}},
        }
        for game in dict.fromkeys(each.game for each in rows)
    }
    variants = {
        label: {
            "variant": label if label in VARIANTS else "rlc-full",
            "framework": "rl",
            "libfuzzer": flags or {},
        }
        for label in dict.fromkeys(each.variant for each in rows)
    }
    config = {
        "name": name,
        "cap_seconds": cap,
        "seed": 1,
        "sanitizer": "none",
        "engines": list(dict.fromkeys(each.engine for each in rows)),
        "hang_limit_seconds": 25,
        "memory_limit_mb": 2048,
        "games": games,
        "variants": variants,
    }
    return Manifest(
        gamefuzz="0.1.0",
        started=datetime(2025, 3, 1, tzinfo=UTC) + timedelta(days=day),
        config=config,
        toolchain={"builder": "host", "clang": "19"},
        machine={"cpu": cpu, "cores": 2, "memory_mb": 4096, "system": "Linux", "python": "3.11"},
    )


def results_from(rows, **settings):
    return Results(None, manifest_for(rows, **settings), trials_frame(rows))


def grid_from(rows, **settings):
    return grid_of(results_from(rows, **settings))


def write_results(folder, rows, **settings):
    folder.mkdir(parents=True)
    (folder / MANIFEST).write_bytes(encode_model(manifest_for(rows, **settings)))
    (folder / JOURNAL).write_bytes(b"".join(map(encode_row, rows)))
    return folder
