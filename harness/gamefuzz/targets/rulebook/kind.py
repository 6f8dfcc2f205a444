"""RuleBook as a kind of target."""

from collections.abc import Mapping
from pathlib import Path

from gamefuzz.model.games import RuleBookSource
from gamefuzz.model.variants import Variant
from gamefuzz.runtime.recipes import c_files
from gamefuzz.targets.kind import TargetKind
from gamefuzz.targets.rulebook.program import program
from gamefuzz.targets.rulebook.sources import source_files

C_FILES = c_files(Path(__file__).with_name("c"))


class RuleBook(TargetKind[RuleBookSource]):
    language = "RuleBook"
    suffixes = (".rl",)
    source_files = staticmethod(source_files)
    program = staticmethod(program)

    def runtime_files(self, variant: Variant) -> Mapping[str, bytes]:
        return {name: it for name, it in C_FILES.items() if variant.stock or name != "stock.c"}
