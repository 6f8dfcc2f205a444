"""Names the bugs that trials see, so that one bug has one name under every variant and run."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gamefuzz.build.cache import BuildCache
from gamefuzz.config.experiment import Cell, Experiment
from gamefuzz.errors import InputError
from gamefuzz.execution.verdict import one_line
from gamefuzz.model.findings import RUNAWAYS, Finding, FindingKind
from gamefuzz.model.limits import Limits
from gamefuzz.model.variants import Variant
from gamefuzz.storage.rows import PLANTED
from gamefuzz.targets.places import Place
from gamefuzz.workflows.benchmark.oracle import planted_id
from gamefuzz.workflows.fuzzing.player import GameUnderTest, Player

_NUMBER = re.compile(r"0x[0-9a-f]+|-?\b\d[\d.e+-]*")
_WORDS = 8


def plain_name(finding: Finding) -> str | None:
    """Returns the name of a bug whose kind and message say all that is needed."""
    if finding.kind is FindingKind.PLANTED_BUG:
        return ":".join(filter(None, (PLANTED, planted_id(finding.message))))
    if finding.kind is FindingKind.INVARIANT:
        return f"{finding.kind} {finding.message.partition(':')[0]}"
    return finding.kind.value if finding.kind in (*RUNAWAYS, FindingKind.DEAD_END) else None


class Namer:
    """Names any other failure by the line of the game where it happens.

    Each variant's binary inlines the game in its own way, so the line is taken from one plain
    player that keeps every call.
    """

    def __init__(
        self, cache: BuildCache, cell: Cell, plain: Variant, experiment: Experiment
    ) -> None:
        sanitizer = cell.variant.sanitizer(experiment.sanitizer)
        game = GameUnderTest.read(cache, cell.game.name, cell.source, sanitizer=sanitizer)
        self._player = Player(game, replace(plain, debug=True))
        self._limits = Limits(None, experiment.hang_limit_seconds, experiment.memory_limit_mb)

    def name(self, finding: Finding) -> str:
        place, words = self._player.game.source_map.split(finding.message)
        if not (place and place.code):
            place = self._line(finding) or place
        if place:
            # Without its folder, which depends on where the experiment is run from.
            return f"{finding.kind} at {Path(place.file).name}:{place.line}"
        words = one_line(_NUMBER.sub("", words.partition("\n")[0].partition(" (")[0])) or ""
        return " ".join([finding.kind, *words.split()[:_WORDS]])

    def _line(self, finding: Finding) -> Place | None:
        with suppress(InputError):
            checks = frozenset(finding.checks or ())
            player = self._player.changed(depth=finding.depth, checks=checks)
            symptom = player.play(finding.moves, self._limits).symptom
            if symptom and symptom.kind is finding.kind:
                return symptom.location
        return None
