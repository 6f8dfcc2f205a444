"""Gives the result of `fuzz` as JSON. Scripts rely on the fields that docs/fuzzing.md lists."""

import json
from typing import Any

from gamefuzz.errors import ExitCode
from gamefuzz.workflows.fuzzing.outcome import Bug, FuzzResult
from gamefuzz.workflows.fuzzing.player import parameters_of

FORMAT = 1


def as_json(result: FuzzResult, *, interrupted: bool = False) -> str:
    tally, unreached, lines = result.tally, result.unreached, result.lines
    fields = {
        "format": FORMAT,
        "game": result.game,
        "against": result.against,
        "variant": result.variant,
        "seed": result.seed,
        "folder": str(result.folder),
        "exit_code": ExitCode.INTERRUPTED if interrupted else result.exit_code,
        "seconds": round(result.seconds, 3),
        "execs": tally.execs,
        "moves": tally.moves,
        "longest_game": tally.longest_game,
        "edges": tally.coverage,
        "checks_run": result.checks_run,
        "checks_not_run": result.checks_not_run,
        "findings": list(map(_finding, result.findings)),
        "unconfirmed": result.unconfirmed,
        "warnings": list(map(vars, result.warnings)),
        "unreached_actions": None
        if unreached is None
        else [{"name": name, "location": str(place)} for name, place in unreached],
        "variations": result.variations,
        "lines": lines
        and {
            "run": lines.lines_run,
            "total": lines.lines_total,
            "never_ran": list(map(str, lines.never_ran)),
        },
    }
    return json.dumps(fields, indent=2)


def _finding(bug: Bug) -> dict[str, Any]:
    stored = (
        *("kind", "check", "message", "location", "moves", "sanitizer"),
        *("state", "state_after", "output", "stack", "in_other"),
    )
    return {
        "path": None if bug.unsaved else str(bug.path),
        "parameters": parameters_of(bug.finding.source) or None,
        **{key: getattr(bug.finding, key) for key in stored},
    }
