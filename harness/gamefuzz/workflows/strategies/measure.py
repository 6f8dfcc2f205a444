"""Plays every strategy against every game of a config, and then the equilibria."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from gamefuzz.analysis.becker.games import equilibrium_mixes
from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.config import load_experiment
from gamefuzz.config.experiment import Experiment, GameEntry
from gamefuzz.execution.interrupts import interruptible
from gamefuzz.execution.pool import Pool, check_jobs, open_pool, run_all
from gamefuzz.execution.progress import note, progress_bar
from gamefuzz.model.limits import Limits
from gamefuzz.model.strategies import STRATEGIES
from gamefuzz.report.page import check_folder
from gamefuzz.report.strategies import StrategiesReport, write_strategies_report
from gamefuzz.storage import campaigns as stored
from gamefuzz.storage.campaigns import CampaignKey, CampaignWriter, Phases
from gamefuzz.storage.findings import save_finding
from gamefuzz.storage.machine import describe_machine
from gamefuzz.storage.rows import TrialKey
from gamefuzz.targets.rulebook.tracing.target import TracedTarget, build_traced
from gamefuzz.workflows.benchmark.plan import trial_seed
from gamefuzz.workflows.strategies import templates
from gamefuzz.workflows.strategies.campaign import CampaignPlan, CampaignResult, CampaignTask

GIVEN_MIX = "given mix"


@dataclass(frozen=True)
class _Game:
    entry: GameEntry
    target: TracedTarget
    template: templates.Template
    has_template: bool


def measure_strategies(
    config: str | os.PathLike[str] | Experiment,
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
            games = {it.game.name: _prepare(BuildCache(toolchain), it) for it in experiment.games}
            manifest = _manifest(experiment, games, toolchain.identity)
        with stored.open_campaigns(folder, manifest, fresh=fresh) as store:
            if store.moved_to:
                note(f"The old results are now in {store.moved_to}")
            _run_pending("Strategies", store, games, pool)
            store.set_mixes(equilibrium_mixes(store.campaigns) | _given_mix(experiment))
            _run_pending("Mixes", store, games, pool)
            return write_strategies_report(folder, report)


def _prepare(cache: BuildCache, entry: GameEntry) -> _Game:
    target = build_traced(cache, entry.game)
    if path := templates.template_path(entry):
        return _Game(entry, target, templates.read_template(path, target.grammar), True)
    note(f"{entry.game.name} has no `template`, so strategy III may change any of its fields")
    return _Game(entry, target, templates.default_template(target.grammar), False)


def _manifest(
    experiment: Experiment, games: Mapping[str, _Game], toolchain: Mapping[str, str]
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
        games={
            name: stored.MeasuredGame(
                depths=game.entry.depths,
                trials=game.entry.trials,
                target=game.target.digest,
                template=dict(game.template),
                has_template=game.has_template,
            )
            for name, game in games.items()
        },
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
    title: str, store: CampaignWriter, games: Mapping[str, _Game], pool: Pool[CampaignResult]
) -> None:
    tasks = [_task(key, games[key.game], store.manifest) for key in store.campaigns.pending]
    with progress_bar(title, len(tasks)) as bar:
        for done, (row, findings) in enumerate(run_all(pool, tasks), start=1):
            for bug, finding in zip(row.bugs, findings, strict=True):
                save_finding(finding, store.folder / bug.finding)
            store.append(row)
            bar.show(done)


def _task(key: CampaignKey, game: _Game, manifest: stored.StrategiesManifest) -> CampaignTask:
    settings, phases = manifest.settings, manifest.players[key.player]
    seed = trial_seed(settings.seed, TrialKey(key.game, key.player, "taint", key.depth, key.trial))
    plan = CampaignPlan(phases, settings.messages, settings.max_moves, game.template, seed)
    limits = Limits(None, settings.hang_limit, settings.memory_limit)
    return CampaignTask(key, plan, game.target, limits)
