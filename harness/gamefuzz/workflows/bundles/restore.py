"""Turns a stored manifest back into an experiment or a config, on the sources kept beside it."""

from dataclasses import asdict, replace
from enum import Enum
from pathlib import Path
from typing import Any

import yaml

from gamefuzz import plugins
from gamefuzz.config.experiment import Experiment, GameEntry, VariantEntry
from gamefuzz.config.names import find_engine, find_variant
from gamefuzz.errors import InputError
from gamefuzz.model.games import Game, make_source, source_keys
from gamefuzz.model.goals import Goal
from gamefuzz.model.profiles import Switches
from gamefuzz.model.variants import OptionValue, UserFiles
from gamefuzz.storage.manifest import StoredConfig, StoredGame, StoredVariant
from gamefuzz.storage.snapshot import part_folder, source_folder
from gamefuzz.workflows.bundles.layout import RESULTS, inside


def config_text(config: StoredConfig) -> str:
    """Returns a config for the top of a bundle, which runs the same trials with the same seeds."""
    written = {
        "name": config.name,
        "profile": config.profile.value if config.profile.differences else None,
        "differences": _switch_keys(config.switches),
        "cap": f"{config.cap_seconds!r}s",
        "seed": config.seed,
        "engines": list(config.engines),
        "sanitizer": config.sanitizer.value,
        "hang_limit": f"{config.hang_limit_seconds!r}s",
        "memory_limit": f"{config.memory_limit_mb}MB",
        **_goal_keys(config.goal),
        "give_up_after": config.give_up_after,
        "give_up_trials": config.give_up_trials,
        "variants": [
            _given(
                use=it.variant,
                label=label,
                **_part_keys(label, it),
                checks=list(it.checks) or None,
                differences=_switch_keys(config.switches_of(label)),
                trials=it.trials,
            )
            for label, it in config.variants.items()
            if not it.dropped
        ],
        "games": {
            name: _game_keys(name, it) for name, it in config.games.items() if not it.dropped
        },
    }
    return yaml.safe_dump(
        _given(**written), sort_keys=False, default_flow_style=None, allow_unicode=True, width=100
    )


def _given(**values: object) -> dict[str, object]:
    return {key: value for key, value in values.items() if value is not None}


def _goal_keys(goal: Goal) -> dict[str, object]:
    """Returns only the keys that depart from the default, so an earlier release can read them."""
    usual = asdict(Goal())
    changed = {key: it for key, it in asdict(goal).items() if it != usual[key]}
    return {key: it.value if isinstance(it, Enum) else it for key, it in changed.items()}


def _switch_keys(switches: Switches) -> dict[str, bool] | None:
    return {difference.value: is_on for difference, is_on in switches} or None


def _part_keys(label: str, entry: StoredVariant) -> dict[str, object]:
    """Returns an entry's engine options and its files, as a config writes them."""
    options = {engine: dict(values) for engine, values in entry.engine_options.items()}
    paths = {}
    for role, part in entry.parts.items():
        folder = f"{RESULTS}/{part_folder(label, role)}"
        engine, _, option = role.partition(".")
        if option:
            options.setdefault(engine, {})[option] = f"{folder}/{part.main}"
        else:
            paths[role] = folder if role == "corpus" else f"{folder}/{part.main}"
    return {**paths, **options}


def missing_plugins(config: StoredConfig) -> list[str]:
    """Lists, as requirements, the plug-ins that the config needs and that are not installed."""
    variants, engines = plugins.variants().parts, plugins.engines().parts
    missing = {it.package for it in config.variants.values() if it.variant not in variants}
    missing |= {package for name, package in config.engine_packages.items() if name not in engines}
    return sorted(filter(None, missing))


def _game_keys(name: str, game: StoredGame) -> dict[str, object]:
    keys: dict[str, object] = {}
    for framework, source in game.sources.items():
        if source.dropped:
            continue
        if source.bug:
            keys["bug"] = f"{RESULTS}/{source_folder(name, framework)}/{source.bug_file}"
            keys["spec"] = source.spec
        elif source.main is None:
            keys[framework.value] = source.spec
        else:
            keys[framework.value] = f"{RESULTS}/{source_folder(name, framework)}/{source.main}"
            keys |= _given(entry=source.entry, spec=source.spec)
    return {**keys, "depths": list(game.depths), "trials": game.trials}


def restore_experiment(config: StoredConfig, results: Path, engines: tuple[str, ...]) -> Experiment:
    """Returns the stored experiment, with any dropped games and variants that have rows."""
    return Experiment(
        name=config.name,
        games=tuple(
            GameEntry(_game(name, game, results), game.depths, game.trials)
            for name, game in config.games.items()
        ),
        variants=tuple(_variant(label, config, results) for label in config.variants),
        cap_seconds=config.cap_seconds,
        seed=config.seed,
        sanitizer=config.sanitizer,
        engines=tuple(find_engine(name).name for name in engines),
        hang_limit_seconds=config.hang_limit_seconds,
        memory_limit_mb=config.memory_limit_mb,
        give_up_after=config.give_up_after,
        give_up_trials=config.give_up_trials,
        profile=config.profile,
        switches=config.switches,
        goal=config.goal,
    )


def _variant(label: str, config: StoredConfig, results: Path) -> VariantEntry:
    entry = config.variants[label]
    options: dict[str, dict[str, OptionValue]] = {
        engine: dict(values) for engine, values in entry.engine_options.items()
    }
    parts: dict[str, Any] = {}
    for role, part in entry.parts.items():
        folder = part_folder(label, role)
        files = tuple((it, inside(results, f"{folder}/{it}").read_bytes()) for it in part.files)
        engine, _, option = role.partition(".")
        holder = options.setdefault(engine, {}) if option else parts
        holder[option or role] = UserFiles(results / folder, files)
    try:
        for engine, values in options.items():
            if values.keys() - find_engine(engine).options.keys():
                raise InputError("an option is unknown")
        variant = replace(
            find_variant(entry.variant), options=options, checks=frozenset(entry.checks), **parts
        )
    except (InputError, TypeError):
        raise InputError(
            f"this gamefuzz cannot build {entry.variant} as the bundle describes it; "
            "install the copy of gamefuzz that is in the bundle"
        ) from None
    return VariantEntry(label, variant, entry.trials, config.switches_of(label))


def _game(name: str, game: StoredGame, results: Path) -> Game:
    sources = []
    for framework, it in game.sources.items():
        main, bug = (
            inside(results, f"{source_folder(name, framework)}/{file}") if file else None
            for file in (it.main, it.bug_file)
        )
        if not (main or (it.spec and "spec" in source_keys(framework))):
            raise InputError(f"the manifest names no source for {name}")
        sources.append(make_source(framework, main, entry=it.entry, spec=it.spec, bug=bug))
    return Game.of(name, sources)
