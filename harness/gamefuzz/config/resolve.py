"""Turns a config into an experiment: looks up its names and paths, and checks across keys."""

import os
from collections.abc import Mapping
from dataclasses import replace

from gamefuzz.config.experiment import (
    Experiment,
    GameEntry,
    StrategySettings,
)
from gamefuzz.config.fields import MAX_TRIALS
from gamefuzz.config.locating import at, locate
from gamefuzz.config.model import (
    Config,
    GameSection,
    StrategiesSection,
    switches_of,
)
from gamefuzz.config.names import find_game, find_strategy, nearest_safe_name, safe_name
from gamefuzz.config.options import read_options
from gamefuzz.config.programs import read_programs
from gamefuzz.config.variants import read_variants, review_variants
from gamefuzz.documents import Document, Place
from gamefuzz.errors import InputError, quoted
from gamefuzz.model.games import (
    Framework,
    Game,
    Source,
    make_source,
    published_games,
    source_keys,
)
from gamefuzz.model.goals import Goal
from gamefuzz.model.profiles import Difference, switched
from gamefuzz.targets.linking import KINDS
from gamefuzz.targets.openspiel.bugs import bug_source, find_bug

_RESERVED_NAME = "published"
_TOO_MANY = f"the limit for one experiment is {MAX_TRIALS:,} trials"


def resolve(config: Config, document: Document) -> Experiment:
    if config.variants and not config.games:
        raise document.error(("variants",), "these fuzz games, and there is none; add `games`")
    games = _games(config, document)
    experiment = Experiment(
        name=_name(config, document),
        games=games,
        variants=read_variants(config, games, document),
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
        switches=switches_of(config.differences),
        goal=Goal(config.bugs, config.until, config.coverage, config.keep_corpus),
        file=document.path,
        programs=read_programs(config, document),
    )
    for position, engine in enumerate(config.engines):
        if engine in config.engines[:position]:
            raise document.error(("engines", position), f"{engine} is listed twice; keep one")
    if (count := experiment.trial_count) > MAX_TRIALS:
        place = "trials" if "trials" in config.model_fields_set else "games"
        cause = f"{count:,} trials in all, and {_TOO_MANY}; use fewer trials or depths"
        raise document.error((place,), cause)
    return replace(experiment, notes=review_variants(config, experiment, document))


def _name(config: Config, document: Document) -> str:
    name = config.name or nearest_safe_name(document.path.stem) or "experiment"
    if name.casefold() == _RESERVED_NAME:
        cause = f"results/{_RESERVED_NAME} is kept for published results; choose another name"
        raise document.error(("name",), cause)
    return name


def _strategies(section: StrategiesSection | None, document: Document) -> StrategySettings:
    if section is None:
        return StrategySettings()
    weights = section.mix or {}
    if weights and not any(weights.values()):
        raise document.error(("strategies", "mix"), "every weight is 0; raise one")
    use = _strategy_names(dict(enumerate(section.use)), document, "use")
    mixed = _strategy_names({name: name for name in weights}, document, "mix")
    mix = tuple(zip(mixed, weights.values(), strict=True))
    return StrategySettings(use, section.messages, section.max_moves, mix, section.max_bytes)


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
    differences = switched(config.profile.differences, switches_of(config.differences))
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
    if section.bug:
        return _game_with_bug(name, section.bug, section, document)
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


def _game_with_bug(name: str, text: str, section: GameSection, document: Document) -> Game:
    """`spec` may give the bug's game other parameters."""
    place = ("games", name)
    for key in sorted(section.model_fields_set - {"bug", "spec", "trials", "depths"}):
        raise document.error((*place, key), "does not apply beside `bug`, which names its game")
    if any(written.to > 1 for written in section.depths):
        raise document.error((*place, "depths"), "a real bug has no depth; remove this key")
    with at(document, *place, "bug"):
        is_file = text.lower().endswith((".yaml", ".yml"))
        path = locate(text, document, "file", os.path.isfile) if is_file else find_bug(text)
        source = bug_source(path)
    with at(document, *place):
        return Game.of(safe_name(name), [replace(source, spec=section.spec or source.spec)])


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
