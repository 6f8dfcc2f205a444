"""Puts together the variants that a config lists, and checks them against its games and engines."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gamefuzz import plugins
from gamefuzz.config.checks import read_checks, unrun_checks
from gamefuzz.config.experiment import Cell, Experiment, GameEntry, VariantEntry
from gamefuzz.config.fields import MAX_TRIALS
from gamefuzz.config.locating import at, locate
from gamefuzz.config.model import Config, VariantSection, switches_of
from gamefuzz.config.options import read_options
from gamefuzz.documents import Document, Place, fold
from gamefuzz.errors import InputError, quoted
from gamefuzz.model.goals import Until
from gamefuzz.model.profiles import Difference
from gamefuzz.model.variants import PART_ROLES, MoveDecoder, Mutator, UserFiles, Variant, merged
from gamefuzz.runtime.user_parts import read_code, read_corpus
from gamefuzz.variants import THESIS_VARIANTS, VARIANTS

_SEED_BYTES = 4  # HEADER_BYTES in the runtime.


def read_variants(
    config: Config, games: tuple[GameEntry, ...], document: Document
) -> tuple[VariantEntry, ...]:
    """Returns the listed variants, or else the default ones that fit any of the games."""
    if not config.variants:
        return tuple(
            VariantEntry(variant.name, _with_checks(variant, config.checks, document, ()))
            for variant in THESIS_VARIANTS
            if any(played.game.source(variant.framework) for played in games)
        )
    if len(config.variants) * len(games) > MAX_TRIALS // 10:
        raise document.error(("variants",), "over 100,000 pairs of a game and a variant; use fewer")
    entries: dict[str, VariantEntry] = {}
    for position, section in enumerate(config.variants):
        place = ("variants", position)
        variant = _with_checks(_composed(section, document, place), config.checks, document, ())
        variant = _with_checks(variant, section.checks, document, place)
        label = section.label or variant.name
        entry = VariantEntry(label, variant, section.trials, switches_of(section.differences))
        with at(document, "variants", position):
            if fold(label) in entries:
                raise InputError(f"{label} is listed twice; keep one, or give each its own `label`")
            _check_variant(entry, games)
        entries[fold(label)] = entry
    frameworks = {entry.variant.framework for entry in entries.values()}
    for name, played in zip(config.games, games, strict=True):
        if not any(map(played.game.source, frameworks)):
            cause = f"every variant listed needs an `{min(frameworks)}` implementation of it"
            raise document.error(("games", name), f"{cause}; give one, or add a variant that fits")
    return tuple(entries.values())


def review_variants(config: Config, experiment: Experiment, document: Document) -> tuple[str, ...]:
    """Refuses a variant that an engine cannot run, and returns the notes for the author."""
    every_cell = experiment.cells()
    cells = {(cell.label, cell.engine): cell for cell in every_cell}
    for position, entry in enumerate(experiment.variants):
        with at(document, "variants", position):
            for engine in config.engines:
                _check_cell(cells[entry.label, engine])
    for cell in every_cell:
        goes_on = cell.bug or experiment.goal.until is Until.CAP
        if goes_on and Difference.PROCESS_TIME in cell.variant.differences:
            cause = (
                "a trial that outlasts a failure cannot be timed by its whole process; "
                f"set `differences: {{{Difference.PROCESS_TIME}: false}}`"
            )
            raise document.error(
                ("games", cell.game.name, "bug") if cell.bug else ("until",), cause
            )
    return (
        *(_left_out(experiment, document) if config.variants else ()),
        *unrun_checks(config, experiment, document),
        *_unlabelled(config, document),
        *_unused_parts(experiment, document),
    )


def _composed(section: VariantSection, document: Document, place: Place) -> Variant:
    """The variant that an entry names, with the parts and options that the entry gives."""
    variant = plugins.variants().parts[section.use]
    parts: dict[str, Any] = {}
    for key, kind, exists, read in (
        ("mutator", "file", os.path.isfile, read_code),
        ("decoder", "file", os.path.isfile, read_code),
        ("corpus", "folder", os.path.isdir, read_corpus),
    ):
        if text := getattr(section, key):
            with at(document, *place, key):
                parts[key] = read(locate(text, document, kind, exists))
    options = merged(variant.options, read_options(section, document, place))
    with at(document, *place):
        return replace(variant, options=options, **parts)


def _with_checks(
    variant: Variant, written: tuple[str, ...], document: Document, place: Place
) -> Variant:
    checks = read_checks(written, variant, document, place) if written else variant.checks
    return replace(variant, checks=checks)


def _check_variant(entry: VariantEntry, games: tuple[GameEntry, ...]) -> None:
    variant = entry.variant
    for other in VARIANTS.values():
        if other.name != variant.name and fold(entry.label) == fold(other.name):
            raise InputError(f"the label {entry.label} is another variant's name; choose a new one")
    for difference, _ in entry.switches:
        if difference is Difference.PUBLISHED_GAMES:
            raise InputError(f"all variants play the same games; set {difference} at the top level")
        if difference not in variant.possible_differences:
            possible = ", ".join(sorted(variant.possible_differences))
            raise InputError(f"{difference} does not apply to {variant.name}, which has {possible}")
    if not any(played.game.source(variant.framework) for played in games):
        names = ", ".join(played.game.name for played in games[:5])
        raise InputError(
            f"{variant.name} needs an `{variant.framework}` implementation, and there is none "
            f"for {names}; give one, or remove the variant"
        )


def _left_out(experiment: Experiment, document: Document) -> Iterator[str]:
    """A listed variant may fit only some of the games, but is never passed over in silence."""
    for game in (played.game for played in experiment.games):
        if unfit := [it for it in experiment.variants if not game.source(it.variant.framework)]:
            labels = ", ".join(entry.label for entry in unfit)
            cause = (
                f"has no `{unfit[0].variant.framework}` implementation, so {labels} will not run"
            )
            yield document.problem(("games", game.name), f"{cause} on it")


def _check_cell(cell: Cell) -> None:
    """Refuses what the engine would silently leave out of the variant, or cut short."""
    variant, engine = cell.variant, plugins.engines().parts[cell.engine]
    max_len = cell.search(1).max_len
    if isinstance(variant.decoder, MoveDecoder) and max_len < _SEED_BYTES:
        raise InputError(f"{variant.name} needs a max_len of at least {_SEED_BYTES} for its seed")
    apart = f"run {cell.label} in a config without that engine"
    if isinstance(variant.mutator, UserFiles) and not engine.runs_mutator:
        raise InputError(f"{engine.name} would never call this mutator; {apart}")
    if variant.explorer and not engine.runs_mutator:
        raise InputError(f"{variant.name} is a mutator, which {engine.name} never calls; {apart}")
    if variant.corpus and not engine.reads_seeds:
        raise InputError(f"{engine.name} cannot start from a corpus; {apart}")
    for name, content in variant.corpus.files if variant.corpus else ():
        if len(content) > max_len:
            raise InputError(
                f"the seed {quoted(name)} has {len(content):,} bytes, and the engine would cut it "
                f"to {max_len:,}; raise `libfuzzer: {{max_len: N}}`"
            )


def _unlabelled(config: Config, document: Document) -> Iterator[str]:
    for position, section in enumerate(config.variants):
        if not section.label and any(getattr(section, role) for role in PART_ROLES):
            cause = (
                f"results will call this {section.use}, which it no longer is; give it a `label`"
            )
            yield document.problem(("variants", position), cause)


def _unused_parts(experiment: Experiment, document: Document) -> Iterator[str]:
    labels = ", ".join(
        it.label for it in experiment.variants if it.variant.mutator is Mutator.MOVES
    )
    for position, engine in enumerate(experiment.engines):
        if labels and not plugins.engines().parts[engine].runs_mutator:
            cause = f"{engine} makes its own mutations, so the `moves` feature of {labels} is off"
            yield document.problem(("engines", position), f"{cause} under it")
    options = merged(*map(experiment.options_of, experiment.variants))
    for engine, values in options.items():
        # Every engine obeys max_len, and the built-in variants set len_control themselves.
        unused = sorted(values.keys() - {"max_len", "len_control"})
        if unused and engine not in experiment.engines:
            cause = f"{engine} is not among the engines, so {', '.join(unused)} will have no effect"
            yield document.problem(("engines",), cause)
