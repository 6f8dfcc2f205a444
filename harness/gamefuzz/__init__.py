"""Build fuzzers for games and measure which strategy finds bugs first.

The names in `__all__` are the Python API. Each is imported on its first use, so that importing
gamefuzz loads neither pandas nor Docker's client. Each function checks the types of its arguments.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gamefuzz.analysis.payoffs import solve_equilibrium
    from gamefuzz.analysis.regression import compare
    from gamefuzz.analysis.selection import select
    from gamefuzz.config import load_experiment
    from gamefuzz.errors import GamefuzzError, InputError
    from gamefuzz.report.dashboard import write_dashboard
    from gamefuzz.report.experiment import write_report
    from gamefuzz.report.frames import coverage, estimates, figures, pairwise_tests, ranking
    from gamefuzz.storage.reader import load_results
    from gamefuzz.workflows.benchmark.run import plan_experiment as plan
    from gamefuzz.workflows.benchmark.run import run_experiment as run
    from gamefuzz.workflows.bundles.create import write_bundle
    from gamefuzz.workflows.bundles.verify import verify_bundle
    from gamefuzz.workflows.catalogue import list_names
    from gamefuzz.workflows.diagnosis import diagnose
    from gamefuzz.workflows.fuzzing.commands import explain, fuzz, replay
    from gamefuzz.workflows.nightly import run_nightly
    from gamefuzz.workflows.strategies.measure import measure_strategies

__all__ = [
    "GamefuzzError",
    "InputError",
    "compare",
    "coverage",
    "diagnose",
    "estimates",
    "explain",
    "figures",
    "fuzz",
    "list_names",
    "load_experiment",
    "load_results",
    "measure_strategies",
    "pairwise_tests",
    "plan",
    "ranking",
    "replay",
    "run",
    "run_nightly",
    "select",
    "solve_equilibrium",
    "verify_bundle",
    "write_bundle",
    "write_dashboard",
    "write_report",
]

# No name may be that of a module or package here, since importing it would replace the function.
_HOMES = {
    "GamefuzzError": "errors:GamefuzzError",
    "InputError": "errors:InputError",
    "compare": "analysis.regression:compare",
    "coverage": "report.frames:coverage",
    "diagnose": "workflows.diagnosis:diagnose",
    "estimates": "report.frames:estimates",
    "explain": "workflows.fuzzing.commands:explain",
    "figures": "report.frames:figures",
    "fuzz": "workflows.fuzzing.commands:fuzz",
    "list_names": "workflows.catalogue:list_names",
    "load_experiment": "config:load_experiment",
    "load_results": "storage.reader:load_results",
    "measure_strategies": "workflows.strategies.measure:measure_strategies",
    "pairwise_tests": "report.frames:pairwise_tests",
    "plan": "workflows.benchmark.run:plan_experiment",
    "ranking": "report.frames:ranking",
    "replay": "workflows.fuzzing.commands:replay",
    "run": "workflows.benchmark.run:run_experiment",
    "run_nightly": "workflows.nightly:run_nightly",
    "select": "analysis.selection:select",
    "solve_equilibrium": "analysis.payoffs:solve_equilibrium",
    "verify_bundle": "workflows.bundles.verify:verify_bundle",
    "write_bundle": "workflows.bundles.create:write_bundle",
    "write_dashboard": "report.dashboard:write_dashboard",
    "write_report": "report.experiment:write_report",
}

if not TYPE_CHECKING:  # A type checker would take it to allow any name.

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module, _, attribute = _HOMES[name].partition(":")
        value = getattr(importlib.import_module(f"{__name__}.{module}"), attribute)
        if not isinstance(value, type):
            checks = importlib.import_module(f"{__name__}.workflows.type_checks")
            value = checks.type_checked(value, name)
        globals()[name] = value
        return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
