"""OpenSpiel as a kind of target."""

import re
from collections.abc import Mapping
from pathlib import Path

from gamefuzz.model.findings import FindingKind
from gamefuzz.model.games import Framework, OpenSpielSource
from gamefuzz.model.variants import Variant
from gamefuzz.targets.kind import TargetKind
from gamefuzz.targets.openspiel import bugs, parameters, specs
from gamefuzz.targets.openspiel.checks import CHECKS, RELEASED_CHECKS, offered_checks
from gamefuzz.targets.openspiel.edges import edge_program
from gamefuzz.targets.openspiel.lines import counting_program
from gamefuzz.targets.openspiel.outline import UNIT_SUFFIXES
from gamefuzz.targets.openspiel.own import read_own_game
from gamefuzz.targets.openspiel.program import program, source_files
from gamefuzz.variants import PLAYERS

_STOCK_GAME = re.compile(r"\w+(\(.*\))?")


class OpenSpiel(TargetKind[OpenSpielSource]):
    language = "C++"
    suffixes = UNIT_SUFFIXES
    source_files = staticmethod(source_files)
    program = staticmethod(program)
    checks = CHECKS
    released_checks = RELEASED_CHECKS
    offered_checks = staticmethod(offered_checks)
    file_source = staticmethod(specs.file_source)
    real_bug = staticmethod(bugs.real_bug)
    variations = staticmethod(parameters.variations)
    environment = staticmethod(parameters.environment)
    simpler = staticmethod(parameters.simpler)
    counting_program = staticmethod(counting_program)
    edge_program = staticmethod(edge_program)

    def stock_source(self, text: str) -> OpenSpielSource | None:
        return OpenSpielSource(spec=text) if _STOCK_GAME.fullmatch(text) else None

    def origins(self, source: OpenSpielSource) -> Mapping[str, Path]:
        return read_own_game(source.path).origins if source.path else {}

    def player(self, finding: FindingKind) -> tuple[Variant, bool]:
        # A benchmark checks no invariant, so its trace may well pass a broken one.
        return PLAYERS[Framework.OPENSPIEL], finding is not FindingKind.PLANTED_BUG
