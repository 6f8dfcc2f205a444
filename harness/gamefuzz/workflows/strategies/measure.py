"""Plays every strategy against every game and program of a config, and then the equilibria."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from random import Random
from typing import Any

from gamefuzz.analysis.becker.games import equilibrium_mixes
from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.config import load_experiment
from gamefuzz.config.experiment import Experiment, GameEntry, ProgramEntry
from gamefuzz.errors import InputError
from gamefuzz.execution.interrupts import interruptible
from gamefuzz.execution.pool import Pool, check_jobs, open_pool, run_all
from gamefuzz.execution.progress import note, progress_bar
from gamefuzz.model.limits import Limits
from gamefuzz.model.programs import ProgramFinding
from gamefuzz.model.strategies import STRATEGIES
from gamefuzz.model.tracing import Conditions, TracedTarget
from gamefuzz.report.page import check_folder
from gamefuzz.report.strategies import StrategiesReport, write_strategies_report
from gamefuzz.storage import campaigns as stored
from gamefuzz.storage.campaigns import CampaignKey, CampaignWriter, Phases
from gamefuzz.storage.findings import save_finding
from gamefuzz.storage.machine import describe_machine
from gamefuzz.storage.program_findings import save_program_finding
from gamefuzz.storage.rows import TrialKey
from gamefuzz.targets.programs.traced import traced_program
from gamefuzz.targets.traced import traced_game
from gamefuzz.workflows.benchmark.plan import trial_seed
from gamefuzz.workflows.strategies import templates
from gamefuzz.workflows.strategies.campaign import CampaignPlan, CampaignResult, CampaignTask
from gamefuzz.workflows.strategies.serving import open_tracer

GIVEN_MIX = "given mix"


@dataclass(frozen=True)
class _Target:
    traced: TracedTarget
    template: templates.Template
    measured: stored.MeasuredGame


def measure_strategies(
    config: str | os.PathLike[str] | Mapping[str, Any] | Experiment,
    out: str | os.PathLike[str] | None = None,
    *,
    jobs: int | None = None,
    builder: str | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
) -> StrategiesReport:
    """Runs or resumes the campaigns in `out`, and writes their report to `out`/report.

    Without `out` they go to results/NAME and report/NAME, where NAME ends in `strategies`.
    """
    check_jobs(jobs)
    experiment = config if isinstance(config, Experiment) else load_experiment(config)
    name = experiment.name
    stem = name if name.endswith("strategies") else f"{name}-strategies"
    folder = Path("results", stem) if out is None else Path(out)
    report = Path("report", stem) if out is None else folder / "report"
    stored.check_campaigns_folder(folder)
    check_folder(report)
    pool: Pool[CampaignResult]
    with interruptible(), open_pool(jobs, scheduler) as pool:
        with open_toolchain(builder) as toolchain:
            cache = BuildCache(toolchain)
            targets = {it.game.name: _game(cache, it) for it in experiment.games} | {
                it.program.name: _program(cache, it, experiment) for it in experiment.programs
            }
            manifest = _manifest(experiment, targets, toolchain.identity)
        with stored.open_campaigns(folder, manifest, fresh=fresh) as store:
            if store.moved_to:
                note(f"The old results are now in {store.moved_to}")
            _run_pending("Strategies", store, targets, pool)
            store.set_mixes(equilibrium_mixes(store.campaigns) | _given_mix(experiment))
            _run_pending("Mixes", store, targets, pool)
            return write_strategies_report(folder, report)


def _game(cache: BuildCache, entry: GameEntry) -> _Target:
    traced, template = traced_game(cache, entry.game), templates.template_path(entry)
    return _target(entry.game.name, traced, template, entry.trials, entry.depths)


def _program(cache: BuildCache, entry: ProgramEntry, experiment: Experiment) -> _Target:
    program, settings = entry.program, experiment.strategies
    if len(program.seeds) >= settings.messages:
        raise InputError(
            f"{program.name} has {len(program.seeds)} seeds, which would fill a campaign of "
            f"{settings.messages} messages; raise `strategies: {{messages: N}}`"
        )
    traced = traced_program(cache, program, settings.max_bytes)
    # One message shows a program that cannot start, before any folder is made or moved aside.
    limits = Limits(None, experiment.hang_limit_seconds, experiment.memory_limit_mb)
    with open_tracer(traced, Conditions(1, limits, settings.max_moves)) as tracer:
        tracer.trace(tracer.grammar.first_messages(Random(experiment.seed))[0])
    measured = stored.MeasuredProgram(
        package=program.package,
        version=traced.prepared.version,
        retaint=program.retaint,
        seeds=len(program.seeds),
        max_bytes=settings.max_bytes,
    )
    return _target(program.name, traced, program.template, entry.trials, program=measured)


def _target(
    name: str,
    traced: TracedTarget,
    template_file: Path | None,
    trials: int,
    depths: tuple[int, ...] = (1,),
    program: stored.MeasuredProgram | None = None,
) -> _Target:
    if template_file:
        template = templates.read_template(template_file, traced.paths)
    else:
        note(f"{name} has no `template`, so strategy III may change any of its fields")
        template = templates.default_template(traced.paths)
    measured = stored.MeasuredGame(
        depths=depths,
        trials=trials,
        target=traced.digest,
        template=dict(template),
        has_template=template_file is not None,
        program=program,
    )
    return _Target(traced, template, measured)


def _manifest(
    experiment: Experiment, targets: Mapping[str, _Target], toolchain: Mapping[str, str]
) -> stored.StrategiesManifest:
    return stored.StrategiesManifest(
        gamefuzz=version("gamefuzz"),
        started=datetime.now(UTC),
        name=experiment.name,
        settings=stored.Settings(
            seed=experiment.seed,
            messages=experiment.strategies.messages,
            max_moves=experiment.strategies.max_moves,
            hang_limit=experiment.hang_limit_seconds,
            memory_limit=experiment.memory_limit_mb,
        ),
        games={name: target.measured for name, target in targets.items()},
        strategies=tuple(s for s in STRATEGIES if s in (experiment.strategies.use or STRATEGIES)),
        toolchain=dict(toolchain),
        machine=describe_machine(),
    )


def _given_mix(experiment: Experiment) -> dict[str, Phases]:
    weights = dict(experiment.strategies.mix)
    total = sum(weights.values())
    mix = {name: weights[name] / total for name in STRATEGIES if weights.get(name)}
    return {GIVEN_MIX: (mix,)} if mix else {}


def _run_pending(
    title: str, store: CampaignWriter, targets: Mapping[str, _Target], pool: Pool[CampaignResult]
) -> None:
    tasks = [_task(key, targets[key.game], store.manifest) for key in store.campaigns.pending]
    with progress_bar(title, len(tasks)) as bar:
        for done, (row, findings) in enumerate(run_all(pool, tasks), start=1):
            for bug, finding in zip(row.bugs, findings, strict=True):
                if isinstance(finding, ProgramFinding):
                    save_program_finding(finding, store.folder / bug.finding)
                else:
                    save_finding(finding, store.folder / bug.finding)
            store.append(row)
            bar.show(done)


def _task(key: CampaignKey, target: _Target, manifest: stored.StrategiesManifest) -> CampaignTask:
    settings, phases = manifest.settings, manifest.players[key.player]
    seed = trial_seed(settings.seed, TrialKey(key.game, key.player, "taint", key.depth, key.trial))
    plan = CampaignPlan(phases, settings.messages, target.template, seed)
    limits = Limits(None, settings.hang_limit, settings.memory_limit)
    return CampaignTask(key, plan, target.traced, Conditions(key.depth, limits, settings.max_moves))
