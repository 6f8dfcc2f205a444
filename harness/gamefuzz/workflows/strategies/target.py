"""The former home of `build_traced`."""

from gamefuzz.build.cache import BuildCache
from gamefuzz.model.games import Game, RuleBookSource
from gamefuzz.targets.rulebook.tracing import target


def build_traced(cache: BuildCache, source: RuleBookSource) -> target.TracedTarget:
    return target.build_traced(cache, Game(source.path.stem, source))
