"""Results folders made of generated rows, for tests of the analysis and the pages."""

from datetime import UTC, datetime, timedelta

import numpy as np

from gamefuzz.analysis.cells import grid_of
from gamefuzz.storage.journal import JOURNAL, encode_row
from gamefuzz.storage.manifest import MANIFEST, Manifest
from gamefuzz.storage.reader import Results, trials_frame
from gamefuzz.storage.rows import CoveragePoint, Outcome, Sighting, TrialRow
from gamefuzz.storage.table import BUGS, COVERAGE, layouts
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


def full_row(variant, trial, bugs=None, edges=(), *, end=10.0, reached=None, **where):
    """A trial that went on past its bugs, at 1,000 execs a second, and crashed if it ended early.

    `bugs` and `reached` give seconds by name, and `edges` has pairs of seconds and edges.
    """
    bugs, reached = bugs or {}, reached or {}

    def execs(seconds):
        return None if seconds is None else 1 + int(1000 * seconds)

    times = {name: (bugs.get(name), reached.get(name)) for name in {**bugs, **reached}}
    first = min(bugs.values(), default=end)
    return row(
        variant,
        trial,
        "found" if bugs else "timeout" if end >= 10 else "other_crash",
        first,
        execs(first),
        observed_seconds=end,
        observed_execs=execs(end),
        bugs=tuple(Sighting(it, a, execs(a), b, execs(b)) for it, (a, b) in times.items()),
        coverage=tuple(CoveragePoint(at, execs(at), count) for at, count in edges),
        **where,
    )


def manifest_for(
    rows,
    *,
    cap=10.0,
    day=0,
    cpu="Test CPU",
    trials=None,
    flags=None,
    name="trial",
    goal=None,
    sources=None,
):
    """Plans every depth of the rows for every variant. Unknown labels stand for rlc-full.

    `goal` has config keys such as `until`. `sources` gives games their own stored sources, by
    framework, and then each variant fits only the games of its own framework.
    """
    games = {
        game: {
            "depths": sorted({each.depth for each in rows if each.game == game}),
            "trials": trials or max(each.trial for each in rows if each.game == game),
            "sources": (sources or {}).get(
                game, {"rl": {"main": "game.rl", "files": {"game.rl": "0" * 64}}}
            ),
        }
        for game in dict.fromkeys(each.game for each in rows)
    }
    variants = {
        label: {
            "variant": label if label in VARIANTS else "rlc-full",
            "framework": VARIANTS[label].framework if sources and label in VARIANTS else "rl",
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
        **(goal or {}),
    }
    return Manifest(
        gamefuzz="0.1.0",
        started=datetime(2025, 3, 1, tzinfo=UTC) + timedelta(days=day),
        config=config,
        toolchain={"builder": "host", "clang": "19"},
        machine={"cpu": cpu, "cores": 2, "memory_mb": 4096, "system": "Linux", "python": "3.11"},
    )


def results_from(rows, **settings):
    manifest = manifest_for(rows, **settings)
    trials, *others = layouts(manifest.config)
    bugs, coverage = (trials_frame(rows if it in others else [], it) for it in (BUGS, COVERAGE))
    return Results(None, manifest, trials_frame(rows, trials), bugs, coverage)


def grid_from(rows, **settings):
    return grid_of(results_from(rows, **settings))


def write_results(folder, rows, **settings):
    folder.mkdir(parents=True)
    (folder / MANIFEST).write_bytes(encode_model(manifest_for(rows, **settings)))
    (folder / JOURNAL).write_bytes(b"".join(map(encode_row, rows)))
    return folder
