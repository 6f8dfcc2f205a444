"""Describes an experiment for the manifest, and keeps copies of its sources, parts and drivers."""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from gamefuzz import plugins
from gamefuzz.config.experiment import Experiment, VariantEntry
from gamefuzz.errors import InputError
from gamefuzz.files import replace_file
from gamefuzz.model.games import Framework, Source, bug_file, source_settings
from gamefuzz.model.profiles import in_order
from gamefuzz.model.variants import PART_ROLES, UserFiles
from gamefuzz.storage.manifest import (
    StoredConfig,
    StoredGame,
    StoredPart,
    StoredSource,
    StoredVariant,
)
from gamefuzz.storage.rows import TrialKey
from gamefuzz.targets.linking import source_files

Files = Mapping[str, bytes]


def source_folder(game: str, framework: Framework) -> str:
    return f"sources/{game}/{framework}"


def driver_folder(game: str, label: str) -> str:
    return f"drivers/{game}/{label}"


def part_folder(label: str, role: str) -> str:
    return f"parts/{label}/{role}"


def hashes(files: Files) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def as_hashed(files: Files, expected: Mapping[str, str]) -> dict[str, bytes]:
    """Returns each file with the line ends that give it its expected hash, if any do.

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
    """The files of each implementation and each part in use, by their folder within the results."""


def take_snapshot(experiment: Experiment, earlier: StoredConfig | None = None) -> Snapshot:
    """Reads and hashes an experiment's files. Line ends that changed since `earlier` are undone."""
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
    variants = {}
    for entry in experiment.variants:
        before = earlier.variants.get(entry.label) if earlier else None
        parts = {}
        for role, part in user_parts(experiment, entry):
            known_hashes = before.parts[role].files if before and role in before.parts else {}
            # The bytes of a seed are data, so other line ends make it another seed.
            files = as_hashed(dict(part.files), {} if role == "corpus" else known_hashes)
            sources[part_folder(entry.label, role)] = files
            parts[role] = StoredPart(main=part.main, files=hashes(files))
        variants[entry.label] = _describe_variant(experiment, entry, parts)
    named = {*experiment.engines, *(name for it in variants.values() for name in it.options)}
    named |= {role.partition(".")[0] for it in variants.values() for role in it.parts}
    packages = {name: it for name, it in plugins.engines().packages.items() if name in named}
    config = StoredConfig(
        name=experiment.name,
        profile=experiment.profile,
        differences=in_order(experiment.differences),
        cap_seconds=experiment.cap_seconds,
        seed=experiment.seed,
        sanitizer=experiment.sanitizer,
        engines=experiment.engines,
        engine_packages=packages,
        hang_limit_seconds=experiment.hang_limit_seconds,
        memory_limit_mb=experiment.memory_limit_mb,
        give_up_after=experiment.give_up_after,
        give_up_trials=experiment.give_up_trials,
        **asdict(experiment.goal),
        games=games,
        variants=variants,
    )
    return Snapshot(config, sources)


def _describe(source: Source, files: Files) -> StoredSource:
    main = next(iter(files)) if source.path else None
    settings, bug = source_settings(source), bug_file(source)
    return StoredSource(
        main=main,
        files=hashes(files),
        entry=settings.get("entry"),
        spec=settings.get("spec"),
        bug=bug.stem if bug else None,
    )


def user_parts(experiment: Experiment, entry: VariantEntry) -> Iterator[tuple[str, UserFiles]]:
    """Yields each of the user's files that the entry's trials depend on, with its role."""
    values = {role: getattr(entry.variant, role) for role in PART_ROLES}
    for engine, options in experiment.options_of(entry).items():
        values |= {f"{engine}.{name}": value for name, value in options.items()}
    return ((role, value) for role, value in values.items() if isinstance(value, UserFiles))


def _describe_variant(
    experiment: Experiment, entry: VariantEntry, parts: dict[str, StoredPart]
) -> StoredVariant:
    options = {
        engine: {name: it for name, it in values.items() if not isinstance(it, UserFiles)}
        for engine, values in experiment.options_of(entry).items()
    }
    return StoredVariant(
        variant=entry.variant.name,
        framework=entry.variant.framework,
        package=plugins.variants().packages.get(entry.variant.name),
        libfuzzer=options.pop("libfuzzer", {}),
        options={engine: values for engine, values in options.items() if values},
        parts=parts,
        checks=tuple(sorted(entry.variant.checks)),
        differences=in_order(experiment.variant_of(entry).differences),
        switches=dict(entry.switches),
        trials=entry.trials,
    )


def keep_described(
    new: StoredConfig, old: StoredConfig, keys: Collection[TrialKey]
) -> StoredConfig:
    """Adds to `new` the games and labels that have left the config but still have rows."""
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
    with_rows = {key.engine for key in keys}
    packages = {name: it for name, it in old.engine_packages.items() if name in with_rows}
    packages |= new.engine_packages
    return new.model_copy(
        update={"games": games, "variants": variants, "engine_packages": packages}
    )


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
