"""From a config as written to an experiment: names, paths, and checks across keys."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from gamefuzz.config.document import Document, Place
from gamefuzz.config.experiment import (
    Experiment,
    GameEntry,
    LibFuzzerSettings,
    StrategySettings,
    VariantEntry,
)
from gamefuzz.config.fields import MAX_TRIALS
from gamefuzz.config.model import (
    Config,
    DifferencesSection,
    GameSection,
    LibFuzzerSection,
    StrategiesSection,
)
from gamefuzz.config.names import find_game, find_strategy, fold, nearest_safe_name, safe_name
from gamefuzz.config.values import quoted
from gamefuzz.engines import ENGINES
from gamefuzz.errors import InputError
from gamefuzz.model.games import Game, OpenSpielSource, RuleBookSource, published_games
from gamefuzz.model.profiles import Difference, Switches, switched
from gamefuzz.variants import THESIS_VARIANTS, VARIANTS, Feature

_RESERVED_NAME = "published"
_SEED_BYTES = 4  # HEADER_BYTES in the runtime.
_STOCK_GAME = re.compile(r"\w+(\(.*\))?")
_TOO_MANY = f"the limit for one experiment is {MAX_TRIALS:,} trials"


@contextmanager
def _at(document: Document, *place: str | int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise document.error(place, str(error)) from None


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
        libfuzzer=_settings(config.libfuzzer),
        hang_limit_seconds=config.hang_limit,
        memory_limit_mb=config.memory_limit,
        give_up_after=config.give_up_after,
        give_up_trials=config.give_up_trials,
        strategies=_strategies(config.strategies, document),
        profile=config.profile,
        switches=_switches(config.differences),
        notes=(
            *(_left_out(games, variants, document) if config.variants else ()),
            *_unused_mutators(config.engines, variants, document),
        ),
    )
    for position, engine in enumerate(config.engines):
        if engine in config.engines[:position]:
            raise document.error(("engines", position), f"{engine} is listed twice; keep one")
    if (count := experiment.trial_count) > MAX_TRIALS:
        place = "trials" if "trials" in config.model_fields_set else "games"
        cause = f"{count:,} trials in all, and {_TOO_MANY}; use fewer trials or depths"
        raise document.error((place,), cause)
    return experiment


def _name(config: Config, document: Document) -> str:
    name = config.name or nearest_safe_name(document.path.stem) or "experiment"
    if name.casefold() == _RESERVED_NAME:
        cause = f"results/{_RESERVED_NAME} is kept for published results; choose another name"
        raise document.error(("name",), cause)
    return name


def _settings(section: LibFuzzerSection | None) -> LibFuzzerSettings:
    return LibFuzzerSettings(**dict(section)) if section else LibFuzzerSettings()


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
        with _at(document, "strategies", key, step):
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
            with _at(document, "games", name, "template"):
                template = _locate(section.template, document, "file", os.path.isfile)
        entries.append(GameEntry(game, depths, section.trials or config.trials, template))
    return tuple(entries)


def _game(
    name: str, section: GameSection, document: Document, stand_ins: Mapping[str, Game]
) -> Game:
    place = ("games", name)
    for key, owner in (("include", "rl"), ("entry", "rl"), ("spec", "openspiel")):
        if getattr(section, key) and not getattr(section, owner):
            raise document.error((*place, key), f"applies only beside `{owner}: FILE`")
    if not (section.rl or section.openspiel):
        try:
            game = find_game(name)
        except InputError as error:
            cause = f"{error} (a game of your own needs `rl: FILE` or `openspiel: FILE`)"
            raise document.error(place, cause) from None
        return stand_ins.get(game.name, game)
    with _at(document, *place):
        safe = safe_name(name)
    return Game(safe, _rulebook(section, document, place), _openspiel(section, document, place))


def _rulebook(section: GameSection, document: Document, place: Place) -> RuleBookSource | None:
    if section.rl is None:
        return None
    with _at(document, *place, "rl"):
        path = _locate(section.rl, document, "file", os.path.isfile)
        if path.suffix.lower() != ".rl":
            raise InputError(f"{quoted(section.rl)} is not a RuleBook file, which ends in .rl")
    with _at(document, *place, "include"):
        include = tuple(
            _locate(text, document, "folder", os.path.isdir) for text in section.include
        )
    return RuleBookSource(path, include, section.entry)


def _openspiel(section: GameSection, document: Document, place: Place) -> OpenSpielSource | None:
    if section.openspiel is None:
        return None
    if section.spec is None and _STOCK_GAME.fullmatch(section.openspiel):
        return OpenSpielSource(spec=section.openspiel)
    with _at(document, *place, "openspiel"):
        path = _locate(section.openspiel, document, "file", os.path.isfile)
        if path.suffix.lower() not in (".cc", ".cpp", ".cxx"):
            raise InputError(f"{quoted(section.openspiel)} is not a C++ file, which ends in .cc")
    return OpenSpielSource(path, section.spec)


def _locate(text: str, document: Document, kind: str, exists: Callable[[Path], bool]) -> Path:
    """Also tries the path as Windows writes it, and with its accents as macOS stores them."""
    folder = document.path.absolute().parent
    slashed = text.replace("\\", "/")
    for spelling in (text, *(unicodedata.normalize(form, slashed) for form in ("NFC", "NFD"))):
        # Path.expanduser raises for `~name` when there is no such user.
        path = folder / os.path.expanduser(spelling.replace("\0", "?"))  # noqa: PTH111
        if exists(path):
            return path.resolve() if kind == "folder" else path.parent.resolve() / path.name
    raise InputError(f"there is no {kind} {quoted(text)}; paths are relative to {folder}")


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
        variant = VARIANTS[section.use]
        label = section.label or variant.name
        switches = _switches(section.differences)
        entry = VariantEntry(label, variant, _settings(section.libfuzzer), section.trials, switches)
        with _at(document, "variants", position):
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


def _check_variant(entry: VariantEntry, games: tuple[GameEntry, ...]) -> None:
    variant = entry.variant
    for other in VARIANTS.values():
        if other is not variant and fold(entry.label) == fold(other.name):
            raise InputError(f"the label {entry.label} is another variant's name; choose a new one")
    for difference, _ in entry.switches:
        if difference is Difference.PUBLISHED_GAMES:
            raise InputError(f"all variants play the same games; set {difference} at the top level")
        if difference not in variant.possible_differences:
            possible = ", ".join(sorted(variant.possible_differences))
            raise InputError(f"{difference} does not apply to {variant.name}, which has {possible}")
    if variant.features and (entry.libfuzzer.max_len or _SEED_BYTES) < _SEED_BYTES:
        raise InputError(f"{variant.name} needs a max_len of at least {_SEED_BYTES} for its seed")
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


def _unused_mutators(
    engines: tuple[str, ...], variants: tuple[VariantEntry, ...], document: Document
) -> Iterator[str]:
    labels = ", ".join(it.label for it in variants if Feature.MOVES in it.variant.features)
    for position, engine in enumerate(engines):
        if labels and not ENGINES[engine].runs_mutator:
            cause = f"{engine} makes its own mutations, so the `moves` feature of {labels} is off"
            yield document.problem(("engines", position), f"{cause} under it")
