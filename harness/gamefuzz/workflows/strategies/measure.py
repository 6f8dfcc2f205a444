"""Plays every strategy against every game of a config, and then the equilibria."""

import os
import threading
import time
import zlib
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from gamefuzz.analysis.payoff_strategies import equilibrium_mixes
from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.config import load_experiment
from gamefuzz.config.experiment import Experiment, GameEntry
from gamefuzz.errors import InputError
from gamefuzz.execution.cores import core_count
from gamefuzz.execution.interrupts import interruptible
from gamefuzz.execution.progress import note, progress_bar
from gamefuzz.model.findings import Finding
from gamefuzz.model.games import Framework, RuleBookSource
from gamefuzz.model.limits import Limits
from gamefuzz.report.page import check_folder
from gamefuzz.report.strategies import StrategiesReport, write_strategies_report
from gamefuzz.storage import campaigns as stored
from gamefuzz.storage.campaigns import CampaignKey, CampaignRow, CampaignWriter, Phases
from gamefuzz.storage.findings import save_finding
from gamefuzz.storage.machine import describe_machine
from gamefuzz.storage.rows import TrialKey
from gamefuzz.variants import PLAYERS
from gamefuzz.workflows.benchmark.plan import trial_seed
from gamefuzz.workflows.strategies import templates
from gamefuzz.workflows.strategies.campaign import Plan, Sighting, run_campaign
from gamefuzz.workflows.strategies.strategies import STRATEGIES
from gamefuzz.workflows.strategies.taint import Bug, Verdict
from gamefuzz.workflows.strategies.target import TracedTarget, build_traced
from gamefuzz.workflows.strategies.tracer import Tracer

GIVEN_MIX = "given mix"
_DIGITS = 6


@dataclass(frozen=True)
class _Game:
    entry: GameEntry
    source: RuleBookSource
    target: TracedTarget
    template: templates.Template
    has_template: bool


def measure_strategies(
    config: str | os.PathLike[str] | Experiment,
    out: str | os.PathLike[str] | None = None,
    *,
    builder: str | None = None,
    fresh: bool = False,
) -> StrategiesReport:
    """Runs or resumes the campaigns in `out`, and writes their report to `out`/report.

    Without `out` they go to results/NAME and report/NAME, where NAME ends in `strategies`.
    """
    experiment = config if isinstance(config, Experiment) else load_experiment(config)
    name = experiment.name
    stem = name if name.endswith("strategies") else f"{name}-strategies"
    folder = Path("results", stem) if out is None else Path(out)
    report = Path("report", stem) if out is None else folder / "report"
    stored.check_campaigns_folder(folder)
    check_folder(report)
    with interruptible():
        with open_toolchain(builder) as toolchain:
            games = _prepare(BuildCache(toolchain), experiment)
            manifest = _manifest(experiment, games, toolchain.identity)
        with stored.open_campaigns(folder, manifest, fresh=fresh) as store:
            if store.moved_to:
                note(f"The old results are now in {store.moved_to}")
            _play("Strategies", store, games)
            store.set_mixes(equilibrium_mixes(store.campaigns) | _given_mix(experiment))
            _play("Mixes", store, games)
            return write_strategies_report(folder, report)


def _prepare(cache: BuildCache, experiment: Experiment) -> dict[str, _Game]:
    games = {}
    for entry in experiment.games:
        name, source = entry.game.name, entry.game.rl
        if source is None:
            raise InputError(
                f"taint tracing needs a RuleBook game, and {name} has no `rl` implementation; "
                "give one, or remove the game"
            )
        target = build_traced(cache, source)
        if path := templates.template_path(entry):
            template = templates.read_template(path, target.grammar)
        else:
            template = templates.default_template(target.grammar)
            note(f"{name} has no `template`, so strategy III may change any of its fields")
        games[name] = _Game(entry, source, target, template, path is not None)
    return games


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


def _play(title: str, store: CampaignWriter, games: Mapping[str, _Game]) -> None:
    pending, stop = store.campaigns.pending, threading.Event()
    with (
        progress_bar(title, len(pending)) as bar,
        ThreadPoolExecutor(core_count(), thread_name_prefix="campaign") as threads,
    ):
        try:
            futures = [
                threads.submit(_campaign, key, games[key.game], store, stop.is_set)
                for key in pending
            ]
            for done, future in enumerate(as_completed(futures), start=1):
                store.append(future.result())
                bar.show(done)
        finally:
            stop.set()
            threads.shutdown(cancel_futures=True)


def _campaign(
    key: CampaignKey, game: _Game, store: CampaignWriter, cancelled: Callable[[], bool]
) -> CampaignRow:
    settings, phases = store.manifest.settings, store.manifest.players[key.player]
    seed = trial_seed(settings.seed, TrialKey(key.game, key.player, "taint", key.depth, key.trial))
    plan = Plan(phases, settings.messages, settings.max_moves, game.template, seed)
    limits = Limits(None, settings.hang_limit, settings.memory_limit)
    start = time.monotonic()
    with Tracer(game.target, key.depth, limits, cancelled) as tracer:
        try:
            campaign = run_campaign(tracer, plan)
        except InputError as error:
            raise InputError(f"{key.game}: {error}") from None
    seconds = time.monotonic() - start
    # A mix that has moved must not overwrite the findings of its earlier self.
    mixed = f"{key.player.replace(' ', '-')}-{zlib.crc32(repr(phases).encode()):08x}"
    player, bugs = key.player if key.player in STRATEGIES else mixed, []
    for number, (bug, sighting) in enumerate(campaign.bugs.items(), start=1):
        path = f"findings/{key.game}/{player}-depth{key.depth}-trial{key.trial}-{number}.json"
        save_finding(_finding(key, game, limits, bug, sighting), store.folder / path)
        bugs.append(
            stored.StoredBug(
                **bug._asdict(),
                first_message=sighting.first_message,
                messages=sighting.messages,
                finding=path,
            )
        )
    return CampaignRow(
        **key._asdict(),
        seed=seed,
        phases=phases,
        played=tuple(campaign.played),
        seconds=round(seconds, _DIGITS),
        bugs=tuple(bugs),
        entropy=tuple(round(score, _DIGITS) for score in campaign.entropies),
        power=tuple(round(score, _DIGITS) for score in campaign.powers),
    )


def _finding(key: CampaignKey, game: _Game, limits: Limits, bug: Bug, seen: Sighting) -> Finding:
    moves = zip(seen.traced.message, seen.traced.verdicts, strict=True)
    return Finding(
        game=key.game,
        source=game.source,
        variant=PLAYERS[Framework.RULEBOOK].name,
        depth=key.depth,
        kind=bug.kind,
        moves=tuple(
            game.target.grammar.text(m) for m, verdict in moves if verdict >= Verdict.PLAYED
        ),
        message=bug.message,
        in_precondition=seen.traced.verdicts[-1:] == (Verdict.BEING_CHECKED,),
        hang_limit_seconds=limits.hang_seconds,
        memory_limit_mb=limits.memory_mb,
    )
