"""OpenSpiel as a kind of target."""

import re

from gamefuzz.model.games import OpenSpielSource
from gamefuzz.targets.kind import TargetKind
from gamefuzz.targets.openspiel.outline import UNIT_SUFFIXES
from gamefuzz.targets.openspiel.program import program, source_files

_STOCK_GAME = re.compile(r"\w+(\(.*\))?")


class OpenSpiel(TargetKind[OpenSpielSource]):
    language = "C++"
    suffixes = UNIT_SUFFIXES
    source_files = staticmethod(source_files)
    program = staticmethod(program)

    def stock_source(self, text: str) -> OpenSpielSource | None:
        return OpenSpielSource(spec=text) if _STOCK_GAME.fullmatch(text) else None
