"""The game being hunted, with the targets that search it and that play its moves."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from gamefuzz.build.cache import BuildCache
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.games import Framework, Game, RuleBookSource, Source
from gamefuzz.model.profiles import Difference
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import Variant
from gamefuzz.targets.linking import Target, build_target, runtime_of
from gamefuzz.targets.rulebook.program import game_model
from gamefuzz.variants import PLAYERS, VARIANTS
from gamefuzz.workflows.fuzzing.places import Atlas
from gamefuzz.workflows.fuzzing.player import Player

_PROVER = VARIANTS["rlc-exact"]
"""Proving that no move is legal takes bounds, which the plain player does not deduce."""


class Quarry:
    def __init__(
        self, cache: BuildCache, name: str, source: Source, depth: int, sanitizer: Sanitizer
    ) -> None:
        self.cache, self.name, self.source = cache, name, source
        self.depth, self.sanitizer = depth, sanitizer
        self.atlas = Atlas(source)
        self._targets: dict[Variant, Target] = {}

    @property
    def framework(self) -> Framework:
        return self.source.framework

    def target(self, variant: Variant) -> Target:
        if variant not in self._targets:
            if isinstance(self.source, RuleBookSource):
                game = Game(self.name, rl=self.source)
            else:
                game = Game(self.name, openspiel=self.source)
            self._targets[variant] = build_target(
                self.cache, game, variant, LIBFUZZER, self.sanitizer
            )
        return self._targets[variant]

    def build(self, finder: Variant) -> Target:
        """Builds the finder and the plain player side by side, so both are of the same source."""
        variants = (finder, PLAYERS[self.framework])
        with ThreadPoolExecutor(len(variants), thread_name_prefix="build") as threads:
            try:
                for variant in variants:  # A head start. A failure comes up again in the target.
                    threads.submit(self.cache.make, runtime_of(variant))
                if isinstance(self.source, RuleBookSource):
                    game_model(self.cache, self.source)  # Or each thread would read the dump.
                target, _ = threads.map(self.target, variants)
            except BaseException:
                threads.shutdown(wait=False, cancel_futures=True)
                self.cache.toolchain.close()
                raise
        return target

    def tracer(self, finder: Variant) -> Player:
        """Turns the finder's inputs into moves."""
        return Player(self.target(finder), self.atlas, self.depth, hunting=True)

    def player(self, kind: FindingKind, differences: Collection[Difference] = ()) -> Player:
        """Plays moves with as little of our own code as can show this kind of finding.

        `differences` are the finder's. Actions that it left to the game are left to it again.
        """
        unchecked = frozenset({Difference.UNCHECKED_ACTIONS}).intersection(differences)
        variant = replace(PLAYERS[self.framework], differences=unchecked)
        if self.framework is Framework.OPENSPIEL:
            # A benchmark checks no invariant, so its trace may well pass a broken one.
            hunting = kind is not FindingKind.PLANTED_BUG
        elif hunting := kind is FindingKind.DEAD_END:
            variant = _PROVER
        return Player(self.target(variant), self.atlas, self.depth, hunting=hunting)
