"""Lists the changes that would make new trials incomparable with those already in a folder.

Only measured rows count, so a game that never built can be fixed and the run resumed.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from gamefuzz.errors import InputError
from gamefuzz.storage.manifest import StoredConfig, StoredSource, StoredTarget, StoredVariant
from gamefuzz.storage.snapshot import source_folder

Measured = Collection[tuple[str, str, str]]
"""The game, label and engine of each target with a measured row."""


class IncomparableError(InputError):
    """The folder holds trials that were run under other conditions."""


def refuse_changes(folder: Path, changes: Iterable[str]) -> None:
    if listed := "".join(f"\n  - {change}" for change in dict.fromkeys(changes)):
        raise IncomparableError(
            f"cannot resume {folder}: new trials would not be comparable with its rows.{listed}\n"
            "Undo the change, choose another folder with --out, "
            "or start again with --fresh, which moves the old results aside."
        )


def _differences(old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[str]:
    for name in {**old, **new}:
        was, now = old.get(name), new.get(name)
        if was != now:
            was, now = ("not set" if value is None else value for value in (was, now))
            yield f"{name} was {was} and is now {now}"


def _conditions(config: StoredConfig) -> dict[str, object]:
    return {
        "profile": config.profile_text,
        "cap": f"{config.cap_seconds:.12g} s",
        "seed": config.seed,
        "sanitizer": config.sanitizer,
        "hang_limit": f"{config.hang_limit_seconds:.12g} s",
        "memory_limit": f"{config.memory_limit_mb} MB",
        "bugs": config.bugs,
        "until": config.until,
        # Keeping inputs takes a trial a little time.
        "coverage": str(config.coverage).lower(),
        "keep_corpus": str(config.keep_corpus).lower(),
    }


def _settings(entry: StoredVariant) -> dict[str, object]:
    return {
        "the variant": entry.variant,
        **entry.settings,
        "the plug-in": entry.package,
        **dict.fromkeys(entry.differences, "on"),
    }


def _source_changes(old: StoredSource, new: StoredSource, copies: str) -> Iterator[str]:
    files = {**old.files, **new.files}
    if edited := [name for name in files if old.files.get(name) != new.files.get(name)]:
        yield f"the source changed ({', '.join(edited)}); the old one is kept in {copies}"
    shown = {"entry", "spec", "bug"} if edited else {"entry", "spec", "bug", "main"}
    yield from _differences(old.model_dump(include=shown), new.model_dump(include=shown))


def config_changes(old: StoredConfig, new: StoredConfig, measured: Measured) -> Iterator[str]:
    if measured:
        yield from _differences(_conditions(old), _conditions(new))
        if old.profile_text != new.profile_text:
            return  # Every variant and game has changed with it.
    for engine in {target[2] for target in measured} & set(new.engines):
        was_from, now_from = old.engine_packages.get(engine), new.engine_packages.get(engine)
        yield from _differences({engine: was_from}, {engine: now_from})
    for game, label in sorted({target[:2] for target in measured}):
        if game not in old.games or label not in old.variants:
            yield f"it has rows for {game} under {label}, which its manifest does not describe"
            continue
        if label in new.variants:
            changes = _differences(_settings(old.variants[label]), _settings(new.variants[label]))
            yield from (f"{label}: {change}" for change in changes)
        framework = old.variants[label].framework
        was = old.games[game].sources.get(framework)
        now = new.games[game].sources.get(framework) if game in new.games else None
        if was and now:
            changes = _source_changes(was, now, source_folder(game, framework))
            yield from (f"{game} ({framework}): {change}" for change in changes)


def toolchain_changes(old: Mapping[str, str], new: Mapping[str, str]) -> Iterator[str]:
    """Lists the tools that differ. An image's id is left out, since every rebuild changes it."""
    if old.get("builder") != new.get("builder"):
        builder = old.get("builder")
        yield f"the builder was {builder} and is now {new.get('builder')} (see --builder {builder})"
    else:
        yield from _differences({**old, "image": None}, {**new, "image": None})


def target_changes(old: StoredTarget, new: StoredTarget) -> Iterator[str]:
    name = f"{old.game} under {old.variant} ({old.engine})"
    if old.sha256 != new.sha256:
        yield f"{name}: the binary changed, as it may after an upgrade of gamefuzz or a library"
    if old.engine_flags != new.engine_flags:
        was = " ".join(flag for flag in old.engine_flags if flag not in new.engine_flags)
        now = " ".join(flag for flag in new.engine_flags if flag not in old.engine_flags)
        yield f"{name}: the engine's flags had [{was}] and now have [{now}]"
