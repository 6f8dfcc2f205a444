"""Builds a RuleBook game that notes its own edges, with the plain player."""

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.recipe import RLC_LIB
from gamefuzz.model.games import Framework, RuleBookSource
from gamefuzz.targets.edges import guarded_object, with_edge_counter
from gamefuzz.targets.program import Program
from gamefuzz.targets.rulebook.driver import emit_driver
from gamefuzz.targets.rulebook.llvm import portable_ir
from gamefuzz.targets.rulebook.program import CHECKS, game_model, rlc_recipe
from gamefuzz.targets.rulebook.sources import source_files
from gamefuzz.variants import PLAYERS


def edge_program(cache: BuildCache, source: RuleBookSource) -> Program:
    files = source_files(source)
    # The driver follows the last line of the main file.
    last_lines = {name: text.count(b"\n") + 1 for name, text in files.items()}
    main = next(iter(files))
    driver = emit_driver(game_model(cache, source), PLAYERS[Framework.RULEBOOK])
    files[main] += b"\n\n" + driver.encode()
    ir = (cache.make(rlc_recipe(files, "game.ll", "--ir", "-g", *CHECKS)) / "game.ll").read_bytes()
    game = guarded_object(
        main, "game.o", portable_ir(ir), lambda file, line: 0 < line <= last_lines.get(file, 0)
    )
    return with_edge_counter(Program((game,), (f"{RLC_LIB}/libruntime.a",)))
