"""RuleBook as a kind of target."""

from collections.abc import Mapping
from pathlib import Path

from gamefuzz.build.cache import BuildCache
from gamefuzz.errors import InputError
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.games import Framework, RuleBookSource
from gamefuzz.model.variants import Variant
from gamefuzz.runtime.recipes import c_files
from gamefuzz.targets.kind import Action, TargetKind
from gamefuzz.targets.rulebook.checks import CHECKS, PROOFS, RELEASED_CHECKS
from gamefuzz.targets.rulebook.driver import emit_driver
from gamefuzz.targets.rulebook.edges import edge_program
from gamefuzz.targets.rulebook.explain import describe
from gamefuzz.targets.rulebook.lines import counting_program
from gamefuzz.targets.rulebook.program import check_warnings, game_model, offered_checks, program
from gamefuzz.targets.rulebook.sources import locate, source_files
from gamefuzz.variants import PLAYERS, VARIANTS

C_FILES = c_files(Path(__file__).with_name("c"))


class RuleBook(TargetKind[RuleBookSource]):
    language = "RuleBook"
    suffixes = (".rl",)
    checks = CHECKS
    released_checks = RELEASED_CHECKS
    proofs = PROOFS
    moves_have_arguments = True
    origins = staticmethod(locate)
    source_files = staticmethod(source_files)
    program = staticmethod(program)
    counting_program = staticmethod(counting_program)
    edge_program = staticmethod(edge_program)
    offered_checks = staticmethod(offered_checks)
    check_warnings = staticmethod(check_warnings)

    def runtime_files(self, variant: Variant) -> Mapping[str, bytes]:
        return {name: it for name, it in C_FILES.items() if variant.stock or name != "stock.c"}

    def player(self, finding: FindingKind) -> tuple[Variant, bool]:
        # Proving that no move is legal takes bounds, which the plain player does not deduce.
        if finding is FindingKind.DEAD_END:
            return VARIANTS["rlc-exact"], True
        return PLAYERS[Framework.RULEBOOK], False

    def actions(self, cache: BuildCache, source: RuleBookSource) -> tuple[Action, ...]:
        statements = game_model(cache, source).statements
        return tuple(Action(it.name, it.location.file, it.location.line) for it in statements)

    def action_number(self, line: str) -> int:
        return int(line.split()[0])

    def explain(
        self, cache: BuildCache, source: RuleBookSource, variant: Variant, driver: bool
    ) -> str:
        if variant.stock:
            raise InputError(
                f"{variant.name} deduces nothing: it hands its input to rlc's standard library. "
                "Explain another rlc- variant"
            )
        model = game_model(cache, source)
        return emit_driver(model, variant) if driver else describe(model, variant)
