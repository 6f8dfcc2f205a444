"""Builds a game's traced target: its driver, the probes, DataFlowSanitizer and the files in c/."""

import hashlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.recipe import CC, OPTIMISATION, RLC_LIB, WARNINGS, Recipe
from gamefuzz.model.findings import Finding
from gamefuzz.model.games import RuleBookSource
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.tracing import Conditions, Server
from gamefuzz.runtime.recipes import c_files
from gamefuzz.targets.rulebook.kind import C_FILES
from gamefuzz.targets.rulebook.llvm import portable_ir
from gamefuzz.targets.rulebook.program import CHECKS, game_model, program, rlc_recipe
from gamefuzz.targets.rulebook.sources import source_files
from gamefuzz.targets.rulebook.tracing.probes import Site, instrument
from gamefuzz.targets.rulebook.tracing.syntax import Syntax
from gamefuzz.targets.rulebook.tracing.taint import MoveStatus, TracedMessage
from gamefuzz.targets.rulebook.tracing.tracer import GameTracer
from gamefuzz.variants import PLAYERS, VARIANTS

_OWN = Path(__file__).with_name("c")
_SHARED_SOURCES = ("ranges.c", "solving.c", "terms.c", "integers.c")
_BINARY = "traced"
_QUIET = "-Wno-override-module"


@dataclass(frozen=True)
class TracedGame:
    source: RuleBookSource
    binary: Path
    sha256: str
    digest: str
    """This covers the game, its driver and the tracer. Equal digests trace a message alike."""
    syntax: Syntax
    sites: tuple[Site, ...]
    functions: tuple[str, ...]

    @property
    def paths(self) -> Collection[str]:
        return self.syntax.rules

    @property
    def binaries(self) -> dict[str, Path]:
        return {self.sha256: self.binary}

    def relocated(self, paths: Mapping[str, Path]) -> Self:
        return replace(self, binary=paths[self.sha256])

    def tracer(
        self, conditions: Conditions, serve: Callable[[Path], Server], cancelled: Callable[[], bool]
    ) -> GameTracer:
        start = partial(serve, self.binary)
        return GameTracer(self.syntax, len(self.functions), conditions, start, cancelled)

    def finding(self, name: str, conditions: Conditions, traced: TracedMessage) -> Finding:
        assert traced.bug
        moves = zip(traced.message, traced.statuses, strict=True)
        played = (move for move, status in moves if status >= MoveStatus.PLAYED)
        return Finding(
            game=name,
            source=self.source,
            variant=PLAYERS[self.source.framework].name,
            depth=conditions.depth,
            kind=traced.bug.kind,
            moves=tuple(map(self.syntax.text, played)),
            message=traced.bug.message,
            in_precondition=traced.statuses[-1:] == (MoveStatus.BEING_CHECKED,),
            hang_limit_seconds=conditions.limits.hang_seconds,
            memory_limit_mb=conditions.limits.memory_mb,
        )


def build_traced(cache: BuildCache, source: RuleBookSource) -> TracedGame:
    model = game_model(cache, source)
    # Building it as a fuzzer first gives every fault of the game its usual message.
    driver = program(cache, source, VARIANTS["rlc-exact"], Sanitizer.NONE).driver["driver.rl"]
    files = source_files(source)
    main = next(iter(files))
    # Unoptimised, since inlining would erase backtraces and turn branches into data flow.
    ir = rlc_recipe(files | {main: files[main] + b"\n\n" + driver}, "game.ll", "--ir", *CHECKS)
    text = portable_ir((cache.make(ir) / "game.ll").read_bytes()).decode(errors="surrogateescape")
    probed = instrument(text)
    labelled = ("-O0", "-fsanitize=dataflow", "-mllvm", "-dfsan-abilist=abi.txt", "-emit-llvm")
    game_object = Recipe(
        main,
        (
            (CC, _QUIET, *labelled, "-c", "game.ll", "-o", "labelled.bc"),
            (CC, _QUIET, OPTIMISATION, "-c", "labelled.bc", "-o", "game.o"),
        ),
        ("game.o",),
        {
            "game.ll": probed.ir.encode(errors="surrogateescape"),
            "abi.txt": probed.abi_list.encode(),
        },
    )
    link = (CC, "-fsanitize=dataflow", "-pie", "-Wl,--wrap=realloc", "game.o", "tracer.o")
    libraries = (f"{RLC_LIB}/libruntime.a", "-lm", "-static-libgcc")
    traced = Recipe(
        f"{main} for tracing",
        ((*link, *libraries, "-o", _BINARY),),
        (_BINARY,),
        needs=(game_object, _tracer_recipe()),
    )
    binary = cache.make(traced) / _BINARY
    sha256 = hashlib.sha256(binary.read_bytes()).hexdigest()
    syntax = Syntax(model.statements)
    return TracedGame(source, binary, sha256, traced.digest, syntax, probed.sites, probed.functions)


def _tracer_recipe() -> Recipe:
    shared = {
        name: it for name, it in C_FILES.items() if name in _SHARED_SOURCES or name[-1] == "h"
    }
    files = {**c_files(pattern="*.h"), **shared, **c_files(_OWN)}
    sources = sorted(name for name in files if name.endswith(".c"))
    flags = ("-std=c2x", "-D_GNU_SOURCE", "-DGF_EXACT=1", "-fPIE", OPTIMISATION, *WARNINGS)
    command = (CC, *flags, "-r", *sources, "-o", "tracer.o")
    return Recipe("the tracer", (command,), ("tracer.o",), files)
