"""Joins a program's grammar to its call tracer, so that each node of a message has a rank."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from gamefuzz.build.cache import BuildCache
from gamefuzz.errors import InputError
from gamefuzz.model.programs import Program, ProgramFinding
from gamefuzz.model.tracing import ROOT, Bug, Conditions, Group, Reach, Server, Use
from gamefuzz.targets.programs.calls import Call, CallTrace
from gamefuzz.targets.programs.grammar.edits import AbnfGrammar
from gamefuzz.targets.programs.grammar.reading import read_grammar
from gamefuzz.targets.programs.grammar.trees import Place, Tree
from gamefuzz.targets.programs.preparing import Prepared, prepare
from gamefuzz.targets.programs.tracer import CallTracer


@dataclass(frozen=True)
class TracedTree:
    message: Tree
    counts: tuple[int, ...]
    bug: Bug | None
    reach: Reach
    calls: tuple[Call, ...]

    @classmethod
    def of(cls, message: Tree, trace: CallTrace) -> Self:
        reach = Reach(trace.followed, bool(trace.replies), trace.is_whole)
        return cls(message, trace.counts, trace.bug, reach, trace.calls)

    def nodes(self) -> Iterator[tuple[Group, Place]]:
        """A node's rank is the number of backtraces that any of its bytes reached."""
        rows = {it: row for row, it in enumerate({call.backtrace for call in self.calls})}
        reached = np.zeros((len(rows), len(self.message.text)), dtype=bool)
        for call in self.calls:
            for start, end in call.spans:
                reached[rows[call.backtrace], start:end] = True
        for place, node, start in self.message.nodes():
            rank = int(reached[:, start : start + len(node.text)].any(axis=1).sum())
            yield ((rank, node.rule, node.is_leaf) if place else (rank, ROOT, False)), place

    def uses(self, leaf: Place) -> list[Use]:
        return sorted({call.use for call in self._calls_with(leaf)})

    def operands(self, leaf: Place) -> tuple[bytes, ...]:
        return tuple(sorted({call.operand for call in self._calls_with(leaf) if call.operand}))

    def _calls_with(self, place: Place) -> list[Call]:
        node, low = next((node, start) for at, node, start in self.message.nodes() if at == place)
        high = low + len(node.text)
        return [it for it in self.calls if any(a < high and low < b for a, b in it.spans)]


@dataclass(frozen=True)
class ProgramTracer:
    grammar: AbnfGrammar
    calls: CallTracer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Each message has a process of its own, so none is left to end."""

    def trace(self, message: Tree) -> TracedTree:
        """An empty message has nothing to taint, and is not sent."""
        if not message.text:
            return TracedTree(message, (), None, Reach(0, is_answered=False, is_whole=True), ())
        return TracedTree.of(message, self.calls.send(message.text))


@dataclass(frozen=True)
class TracedProgram:
    prepared: Prepared
    grammar: AbnfGrammar

    @property
    def digest(self) -> str:
        grammar = self.grammar
        seeds = [seed.text for seed in grammar.seeds]
        content = (self.prepared.digest, grammar.rules, seeds, grammar.max_bytes)
        return hashlib.sha256(repr(content).encode()).hexdigest()

    @property
    def paths(self) -> Collection[str]:
        rules = self.grammar.rules
        return [rule for rule in rules.bodies if rule in rules.fields]

    @property
    def binaries(self) -> Mapping[str, Path]:
        return self.prepared.binaries

    def relocated(self, paths: Mapping[str, Path]) -> Self:
        return replace(self, prepared=self.prepared.relocated(paths))

    def tracer(
        self, conditions: Conditions, serve: Callable[[Path], Server], cancelled: Callable[[], bool]
    ) -> ProgramTracer:
        return ProgramTracer(self.grammar, CallTracer(self.prepared, conditions.limits, cancelled))

    def finding(self, name: str, conditions: Conditions, traced: TracedTree) -> ProgramFinding:
        assert traced.bug
        program, message = self.prepared.program, traced.message.text
        return ProgramFinding(program, message, *traced.bug, conditions.limits)


def traced_program(cache: BuildCache, program: Program, max_bytes: int) -> TracedProgram:
    """Reads the grammar and the seeds, and builds the tracer. It starts nothing."""
    grammar = read_grammar(program.grammar, program.start)
    seeds = tuple(map(grammar.read_seed, program.seeds))
    for path, seed in zip(program.seeds, seeds, strict=True):
        if len(seed.text) > max_bytes:
            raise InputError(
                f"the seed {path} has {len(seed.text):,} bytes, and a message at most "
                f"{max_bytes:,}; raise `strategies: {{max_bytes: N}}`"
            )
    return TracedProgram(prepare(cache, program), AbnfGrammar(grammar.rules, seeds, max_bytes))
