"""An experiment as the manifest describes it, and the copies of its sources and drivers."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from gamefuzz.config.experiment import Experiment
from gamefuzz.errors import InputError
from gamefuzz.files import replace_file
from gamefuzz.model.games import Framework, RuleBookSource, Source
from gamefuzz.model.profiles import in_order
from gamefuzz.storage.manifest import StoredConfig, StoredGame, StoredSource, StoredVariant
from gamefuzz.storage.rows import TrialKey
from gamefuzz.targets.linking import source_files

Files = Mapping[str, bytes]


def source_folder(game: str, framework: Framework) -> str:
    return f"sources/{game}/{framework}"


def driver_folder(game: str, label: str) -> str:
    return f"drivers/{game}/{label}"


def hashes(files: Files) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def as_hashed(files: Files, expected: Mapping[str, str]) -> dict[str, bytes]:
    """Each file with the line ends that give it its expected hash, if any do.

    git converts line ends on checkout, which changes a file's hash and not its meaning.
    """

    def restored(name: str, content: bytes) -> bytes:
        unix = content.replace(b"\r\n", b"\n")
        forms = (unix, unix.replace(b"\n", b"\r\n"))
        matching = (it for it in forms if hashlib.sha256(it).hexdigest() == expected.get(name))
        return next(matching, content)

    return {name: restored(name, content) for name, content in files.items()}


@dataclass(frozen=True)
class Snapshot:
    config: StoredConfig
    sources: Mapping[str, Files]
    """The files of each implementation in use, by their folder within the results."""


def take_snapshot(experiment: Experiment, earlier: StoredConfig | None = None) -> Snapshot:
    """A source that differs from its `earlier` self only in its line ends is taken as it was."""
    used = {entry.variant.framework for entry in experiment.variants}
    games, sources = {}, {}
    for played in experiment.games:
        name, stored = played.game.name, {}
        known = earlier.games[name].sources if earlier and name in earlier.games else {}
        for framework in Framework:
            if framework in used and (source := played.game.source(framework)):
                files = as_hashed(source_files(source), known.get(framework, StoredSource()).files)
                sources[source_folder(name, framework)] = files
                stored[framework] = _describe(source, files)
        games[name] = StoredGame(depths=played.depths, trials=played.trials, sources=stored)
    variants = {
        entry.label: StoredVariant(
            variant=entry.variant.name,
            framework=entry.variant.framework,
            libfuzzer=experiment.settings_of(entry).given(),
            differences=in_order(experiment.variant_of(entry).differences),
            trials=entry.trials,
        )
        for entry in experiment.variants
    }
    config = StoredConfig(
        name=experiment.name,
        profile=experiment.profile,
        differences=in_order(experiment.differences),
        cap_seconds=experiment.cap_seconds,
        seed=experiment.seed,
        sanitizer=experiment.sanitizer,
        engines=experiment.engines,
        hang_limit_seconds=experiment.hang_limit_seconds,
        memory_limit_mb=experiment.memory_limit_mb,
        give_up_after=experiment.give_up_after,
        give_up_trials=experiment.give_up_trials,
        games=games,
        variants=variants,
    )
    return Snapshot(config, sources)


def _describe(source: Source, files: Files) -> StoredSource:
    main = next(iter(files)) if source.path else None
    if isinstance(source, RuleBookSource):
        return StoredSource(main=main, files=hashes(files), entry=source.entry)
    return StoredSource(main=main, files=hashes(files), spec=source.spec)


def keep_described(
    new: StoredConfig, old: StoredConfig, keys: Collection[TrialKey]
) -> StoredConfig:
    """`new`, plus the games and labels that have left the config but still have rows."""
    games, variants = dict(new.games), dict(new.variants)
    dropped = {"dropped": True}
    for name, label in sorted({key[:2] for key in keys}):
        if name not in old.games or label not in old.variants:
            continue
        variants.setdefault(label, old.variants[label].model_copy(update=dropped))
        game = games.get(name) or old.games[name].model_copy(update={**dropped, "sources": {}})
        framework = old.variants[label].framework
        if framework not in game.sources and (source := old.games[name].sources.get(framework)):
            sources = {**game.sources, framework: source.model_copy(update=dropped)}
            game = game.model_copy(update={"sources": sources})
        games[name] = game
    return new.model_copy(update={"games": games, "variants": variants})


def keep_copies(folder: Path, files: Files) -> None:
    """Makes the folder hold exactly these files, and touches none that is already right."""
    for name, content in files.items():
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            raise InputError(f"cannot keep a copy of {name}: it lies outside {folder}")
        if not path.is_file() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            replace_file(path, content)
    for path in list(folder.rglob("*")):
        if path.is_file() and path.relative_to(folder).as_posix() not in files:
            path.unlink()
