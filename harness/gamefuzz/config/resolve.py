"""Turns a config into an experiment: looks up its names and paths, and checks across keys."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from gamefuzz import plugins
from gamefuzz.config.document import Document, Place
from gamefuzz.config.experiment import (
    Cell,
    Experiment,
    GameEntry,
    StrategySettings,
    VariantEntry,
)
from gamefuzz.config.fields import MAX_TRIALS
from gamefuzz.config.locating import at, locate
from gamefuzz.config.model import (
    Config,
    DifferencesSection,
    GameSection,
    StrategiesSection,
    VariantSection,
)
from gamefuzz.config.names import find_game, find_strategy, fold, nearest_safe_name, safe_name
from gamefuzz.config.options import read_options
from gamefuzz.config.values import quoted
from gamefuzz.errors import InputError
from gamefuzz.model.games import (
    Framework,
    Game,
    Source,
    make_source,
    published_games,
    source_keys,
)
from gamefuzz.model.profiles import Difference, Switches, switched
from gamefuzz.model.variants import PART_ROLES, MoveDecoder, Mutator, UserFiles, Variant, merged
from gamefuzz.runtime.user_parts import read_code, read_corpus
from gamefuzz.targets.linking import KINDS
from gamefuzz.variants import THESIS_VARIANTS, VARIANTS

_RESERVED_NAME = "published"
_SEED_BYTES = 4  # HEADER_BYTES in the runtime.
_TOO_MANY = f"the limit for one experiment is {MAX_TRIALS:,} trials"


def resolve(config: Config, document: Document) -> Experiment:
    games = _games(config, document)
    variants = _variants(config, games, document)
    experiment = Experiment(
        name=_name(config, document),
        games=games,
        variants=variants,
        cap_seconds=config.cap,
        seed=config.seed,
        sanitizer=config.sanitizer,
        engines=config.engines,
        options=read_options(config, document, ()),
        hang_limit_seconds=config.hang_limit,
        memory_limit_mb=config.memory_limit,
        give_up_after=config.give_up_after,
        give_up_trials=config.give_up_trials,
        strategies=_strategies(config.strategies, document),
        profile=config.profile,
        switches=_switches(config.differences),
    )
    for position, engine in enumerate(config.engines):
        if engine in config.engines[:position]:
            raise document.error(("engines", position), f"{engine} is listed twice; keep one")
    if (count := experiment.trial_count) > MAX_TRIALS:
        place = "trials" if "trials" in config.model_fields_set else "games"
        cause = f"{count:,} trials in all, and {_TOO_MANY}; use fewer trials or depths"
        raise document.error((place,), cause)
    notes = list(_left_out(games, variants, document)) if config.variants else []
    cells = {(cell.label, cell.engine): cell for cell in experiment.cells()}
    for position, entry in enumerate(variants):
        with at(document, "variants", position):
            for engine in config.engines:
                _check_cell(cells[entry.label, engine])
    notes += _unlabelled(config, document)
    notes += _unused_parts(experiment, document)
    return replace(experiment, notes=tuple(notes))


def _name(config: Config, document: Document) -> str:
    name = config.name or nearest_safe_name(document.path.stem) or "experiment"
    if name.casefold() == _RESERVED_NAME:
        cause = f"results/{_RESERVED_NAME} is kept for published results; choose another name"
        raise document.error(("name",), cause)
    return name


def _switches(section: DifferencesSection | None) -> Switches:
    return tuple((Difference(key), is_on) for key, is_on in section or () if is_on is not None)


def _strategies(section: StrategiesSection | None, document: Document) -> StrategySettings:
    if section is None:
        return StrategySettings()
    weights = section.mix or {}
    if weights and not any(weights.values()):
        raise document.error(("strategies", "mix"), "every weight is 0; raise one")
    use = _strategy_names(dict(enumerate(section.use)), document, "use")
    mixed = _strategy_names({name: name for name in weights}, document, "mix")
    mix = tuple(zip(mixed, weights.values(), strict=True))
    return StrategySettings(use, section.messages, section.max_moves, mix)


def _strategy_names(
    written: Mapping[int, str] | Mapping[str, str], document: Document, key: str
) -> tuple[str, ...]:
    names: list[str] = []
    for step, text in written.items():
        with at(document, "strategies", key, step):
            if (name := find_strategy(text)) in names:
                raise InputError(f"{name} is listed twice; keep one")
        names.append(name)
    return tuple(names)


def _games(config: Config, document: Document) -> tuple[GameEntry, ...]:
    entries = []
    depths_left = MAX_TRIALS
    differences = switched(config.profile.differences, _switches(config.differences))
    stand_ins = published_games() if Difference.PUBLISHED_GAMES in differences else {}
    for name, section in config.games.items():
        ranges = [written.depths for written in section.depths] or [range(1, 2)]
        depths_left -= sum(map(len, ranges))
        if depths_left < 0:
            raise document.error(("games", name, "depths"), f"too many depths: {_TOO_MANY}")
        depths = tuple(sorted(set().union(*ranges)))
        game = _game(name, section, document, stand_ins)
        template = None
        if section.template:
            with at(document, "games", name, "template"):
                template = locate(section.template, document, "file", os.path.isfile)
        entries.append(GameEntry(game, depths, section.trials or config.trials, template))
    return tuple(entries)


def _game(
    name: str, section: GameSection, document: Document, stand_ins: Mapping[str, Game]
) -> Game:
    place = ("games", name)
    for framework in Framework:
        for key in source_keys(framework):
            if getattr(section, key) and not getattr(section, framework):
                raise document.error((*place, key), f"applies only beside `{framework}: FILE`")
    if not (given := [framework for framework in Framework if getattr(section, framework)]):
        try:
            game = find_game(name)
        except InputError as error:
            cause = f"{error} (a game of your own needs `rl: FILE` or `openspiel: FILE`)"
            raise document.error(place, cause) from None
        return stand_ins.get(game.name, game)
    with at(document, *place):
        safe = safe_name(name)
    return Game.of(safe, [_source(framework, section, document, place) for framework in given])


def _source(framework: Framework, section: GameSection, document: Document, place: Place) -> Source:
    kind, text = KINDS[framework], getattr(section, framework)
    settings = {key: value for key in source_keys(framework) if (value := getattr(section, key))}
    stock: Source | None = None if settings else kind.stock_source(text)
    if stock:
        return stock
    with at(document, *place, framework.value):
        path = locate(text, document, "file", os.path.isfile)
        if path.suffix.lower() not in kind.suffixes:
            raise InputError(
                f"{quoted(text)} is not a {kind.language} file, which ends in {kind.suffixes[0]}"
            )
    with at(document, *place, "include"):
        include = tuple(locate(it, document, "folder", os.path.isdir) for it in section.include)
    return make_source(framework, path, **settings | {"include": include})


def _variants(
    config: Config, games: tuple[GameEntry, ...], document: Document
) -> tuple[VariantEntry, ...]:
    if not config.variants:
        return tuple(
            VariantEntry(variant.name, variant)
            for variant in THESIS_VARIANTS
            if any(played.game.source(variant.framework) for played in games)
        )
    if len(config.variants) * len(games) > MAX_TRIALS // 10:
        raise document.error(("variants",), "over 100,000 pairs of a game and a variant; use fewer")
    entries: dict[str, VariantEntry] = {}
    for position, section in enumerate(config.variants):
        variant = _composed(section, document, ("variants", position))
        label = section.label or variant.name
        entry = VariantEntry(label, variant, section.trials, _switches(section.differences))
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


def _left_out(
    games: tuple[GameEntry, ...], variants: tuple[VariantEntry, ...], document: Document
) -> Iterator[str]:
    """A listed variant may fit only some of the games, but is never passed over in silence."""
    for game in (played.game for played in games):
        if unfit := [entry for entry in variants if not game.source(entry.variant.framework)]:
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
