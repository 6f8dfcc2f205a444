"""From a manifest back to something that can run, on the sources kept beside it."""

from pathlib import Path

import yaml

from gamefuzz.config.experiment import (
    Experiment,
    GameEntry,
    LibFuzzerSettings,
    VariantEntry,
)
from gamefuzz.config.names import find_engine, find_variant
from gamefuzz.errors import InputError
from gamefuzz.model.games import Framework, Game, OpenSpielSource, RuleBookSource
from gamefuzz.model.profiles import Switches
from gamefuzz.storage.manifest import StoredConfig, StoredGame
from gamefuzz.storage.snapshot import source_folder
from gamefuzz.workflows.bundles.layout import RESULTS, inside


def config_text(config: StoredConfig) -> str:
    """A config for the top of a bundle, which runs the same trials with the same seeds."""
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
        "give_up_after": config.give_up_after,
        "give_up_trials": config.give_up_trials,
        "variants": [
            _given(
                use=it.variant,
                label=label,
                libfuzzer=it.libfuzzer or None,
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


def _switch_keys(switches: Switches) -> dict[str, bool] | None:
    return {difference.value: is_on for difference, is_on in switches} or None


def _game_keys(name: str, game: StoredGame) -> dict[str, object]:
    keys: dict[str, object] = {}
    for framework, source in game.sources.items():
        if source.dropped:
            continue
        if source.main is None:
            keys[framework.value] = source.spec
        else:
            keys[framework.value] = f"{RESULTS}/{source_folder(name, framework)}/{source.main}"
            keys |= _given(entry=source.entry, spec=source.spec)
    return {**keys, "depths": list(game.depths), "trials": game.trials}


def restore_experiment(config: StoredConfig, results: Path, engines: tuple[str, ...]) -> Experiment:
    """It also has the games and variants that left the config, since they have rows."""
    return Experiment(
        name=config.name,
        games=tuple(
            GameEntry(_game(name, game, results), game.depths, game.trials)
            for name, game in config.games.items()
        ),
        variants=tuple(_variant(label, config) for label in config.variants),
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
    )


def _variant(label: str, config: StoredConfig) -> VariantEntry:
    entry = config.variants[label]
    try:
        settings = LibFuzzerSettings(**entry.libfuzzer)
        variant, switches = find_variant(entry.variant), config.switches_of(label)
        return VariantEntry(label, variant, settings, entry.trials, switches)
    except (InputError, TypeError):
        raise InputError(
            f"this gamefuzz cannot build {entry.variant} as the bundle describes it; "
            "install the copy of gamefuzz that is in the bundle"
        ) from None


def _game(name: str, game: StoredGame, results: Path) -> Game:
    mains = {
        framework: inside(results, f"{source_folder(name, framework)}/{source.main}")
        for framework, source in game.sources.items()
        if source.main
    }
    rl, openspiel = game.sources.get(Framework.RULEBOOK), game.sources.get(Framework.OPENSPIEL)
    return Game(
        name,
        RuleBookSource(mains[Framework.RULEBOOK], entry=rl.entry) if rl and rl.main else None,
        OpenSpielSource(mains.get(Framework.OPENSPIEL), openspiel.spec) if openspiel else None,
    )
