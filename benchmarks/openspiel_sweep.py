"""Fuzzes every game that OpenSpiel registers, and confirms each finding with pyspiel alone.

    python benchmarks/openspiel_sweep.py [--seconds 2] [NAME ...]

A cold run compiles all the games, which takes about twenty minutes of one core.
"""

import argparse
import math
import multiprocessing
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import pyspiel

from gamefuzz import plugins
from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.engines import Search
from gamefuzz.errors import GamefuzzError, InputError
from gamefuzz.execution.replay import trace_input
from gamefuzz.execution.supervisor import Job, supervise
from gamefuzz.execution.verdict import Reason, judge, one_line
from gamefuzz.model.games import Game, OpenSpielSource
from gamefuzz.model.limits import Limits
from gamefuzz.storage.rows import Outcome
from gamefuzz.targets.linking import build_target
from gamefuzz.variants import VARIANTS

GOAL = 110
HANG_SECONDS = 25.0
TOLERANCE = 1e-5

# The games that have no default form. FOLDER stands for the place of FILES.
SPECS = {
    "add_noise": "add_noise(game=kuhn_poker(),epsilon=0.5,seed=1)",
    "cached_tree": "cached_tree(game=kuhn_poker())",
    "coop_to_1p": "coop_to_1p(game=tiny_hanabi())",
    "efg_game": "efg_game(filename=FOLDER/choice.efg)",
    "misere": "misere(game=tic_tac_toe())",
    "nfg_game": "nfg_game(filename=FOLDER/pennies.nfg)",
    "normal_form_extensive_game": "normal_form_extensive_game(game=kuhn_poker())",
    "repeated_game": "repeated_game(stage_game=matrix_rps(),num_repetitions=10)",
    "repeated_poker": "repeated_poker(max_num_hands=3,reset_stacks=True,rotate_dealer=True,"
    "universal_poker_game_string=universal_poker(betting=nolimit,bettingAbstraction=fcpa,"
    "numPlayers=2,blind=100 50,numRounds=4,firstPlayer=2 1 1 1,numSuits=4,numRanks=13,"
    "numHoleCards=2,numBoardCards=0 3 1 1,stack=2000 2000))",
    "restricted_nash_response": "restricted_nash_response(game=kuhn_poker())",
    "start_at": "start_at(game=tic_tac_toe(),history=4;0)",
    "turn_based_simultaneous_game": "turn_based_simultaneous_game(game=goofspiel())",
    "zerosum": "zerosum(game=sheriff())",
}
FILES = {
    "choice.efg": 'EFG 2 R "Choice" { "A" "B" } ""\n\np "" 1 1 "s" { "l" "r" } 0\n'
    't "" 1 "left" { 1.0 -1.0 }\nt "" 2 "right" { -1.0 1.0 }\n',
    "pennies.nfg": 'NFG 1 R "Pennies"\n{ "A" "B" } { 2 2 }\n\n1 -1 -1 1 -1 1 1 -1\n',
}


@dataclass(frozen=True)
class Row:
    status: str
    """clean, confirmed, unconfirmed, refused or failed."""
    detail: str


def sweep_game(cache: BuildCache, spec: str, seconds: float) -> Row:
    game = Game(spec, openspiel=OpenSpielSource(spec=spec))
    try:
        target = build_target(
            cache, game, VARIANTS["os-whitebox"], plugins.engines().parts["libfuzzer"]
        )
    except GamefuzzError as error:
        return Row("refused" if isinstance(error, InputError) else "failed", str(error))
    limits = Limits(seconds, HANG_SECONDS, memory_mb=2048)
    # Without the length ramp, two seconds are enough to finish long games.
    search = Search(1, {"len_control": 0})
    seen = supervise(Job(target.binary, "libfuzzer", search, 1, limits, hunting=True))
    verdict = judge(seen, limits)
    assert verdict is not None
    if verdict.outcome is Outcome.ERROR:
        return Row(
            "refused" if verdict.reason is Reason.REFUSED else "failed", verdict.detail or ""
        )
    record = seen.record
    if verdict.outcome is Outcome.TIMEOUT:
        return Row("clean", f"{record.execs} execs, longest game {record.longest_game} moves")
    moves = trace_input(target.binary, target.notation, record.input, depth=1, hunting=True).moves
    actions = [[_number(part) for part in move.split("|")] for move in moves]
    symptom = symptom_in_pyspiel(spec, actions)
    return Row(
        "confirmed" if symptom else "unconfirmed",
        f"{verdict.reason} after {len(moves)} moves: {verdict.detail}; pyspiel: {symptom}",
    )


def _number(part: str) -> int:
    found = re.search(r"\[(-?\d+)\]\s*$", part)
    return int(found[1]) if found else int(pyspiel.INVALID_ACTION)


def symptom_in_pyspiel(spec: str, actions: Sequence[Sequence[int]]) -> str | None:
    """What goes wrong when pyspiel plays these actions. It runs apart, since it may crash."""
    context = multiprocessing.get_context("spawn")
    reader, writer = context.Pipe(duplex=False)
    process = context.Process(target=_report_symptom, args=(spec, actions, writer))
    process.start()
    process.join(2 * HANG_SECONDS)
    if process.exitcode is None:
        process.kill()
        return "hangs"
    if process.exitcode < 0:
        return f"dies of signal {-process.exitcode}"
    symptom: str | None = reader.recv() if reader.poll() else None
    return symptom


def _report_symptom(spec: str, actions: Sequence[Sequence[int]], writer: Connection) -> None:
    state = pyspiel.load_game(spec).new_initial_state()
    try:
        for joint in actions:
            _spread_evenly(state)
            if not _is_legal(state, joint):
                return
            if state.is_simultaneous_node():
                state.apply_actions(joint)
            else:
                state.apply_action(joint[0])
        _spread_evenly(state)
        writer.send(_breach(state))
    except (pyspiel.SpielError, IndexError, ValueError, RuntimeError) as error:
        writer.send(f"raises {error}")


def _spread_evenly(state: Any) -> None:
    while state.is_mean_field_node():
        support = state.distribution_support()
        state.update_distribution([1 / len(support) for _ in support])


def _choices(state: Any) -> list[list[int]]:
    if state.is_simultaneous_node():
        return [state.legal_actions(player) for player in range(state.num_players())]
    if state.is_chance_node():
        return [[outcome for outcome, _ in state.chance_outcomes()]]
    return [state.legal_actions()]


def _is_legal(state: Any, joint: Sequence[int]) -> bool:
    pairs = zip(joint, _choices(state), strict=True)
    return all(action in (legal or [pyspiel.INVALID_ACTION]) for action, legal in pairs)


def _breach(state: Any) -> str | None:
    if state.is_terminal():
        low, high = state.get_game().min_utility(), state.get_game().max_utility()
        within = all(low - TOLERANCE <= value <= high + TOLERANCE for value in state.returns())
        return None if within else f"returns {state.returns()} with bounds {low} to {high}"
    choices = _choices(state)
    if not any(choices):
        return "no legal action in a state that is not terminal"
    if state.is_chance_node():
        total = sum(probability for _, probability in state.chance_outcomes())
        return (
            None if math.isclose(total, 1, abs_tol=TOLERANCE) else f"probabilities sum to {total}"
        )
    disorder = [pair for legal in choices for pair in pairwise(legal) if pair[0] >= pair[1]]
    return f"legal actions hold {disorder[0]} in that order" if disorder else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="default: every registered game")
    parser.add_argument("--seconds", type=float, default=2.0)
    options = parser.parse_args()
    names = options.names or pyspiel.registered_names()
    counts: Counter[str] = Counter()
    with open_toolchain(None) as toolchain, tempfile.TemporaryDirectory() as folder:
        for file, text in FILES.items():
            Path(folder, file).write_text(text)
        for name in names:
            spec = SPECS.get(name, name).replace("FOLDER", folder)
            row = sweep_game(BuildCache(toolchain), spec, options.seconds)
            counts[row.status] += 1
            detail = row.detail if row.status.endswith("confirmed") else one_line(row.detail)
            print(f"{name:29} {row.status:12}{' '.join((detail or '').split())}", flush=True)
    fuzzed = counts["clean"] + counts["confirmed"] + counts["unconfirmed"]
    goal = 0 if options.names else GOAL
    print(f"fuzzed: {fuzzed} of {len(names)} (goal for all games: at least {GOAL})")
    print(f"refused: {counts['refused']}; failed: {counts['failed']} (goal: 0)")
    print(f"findings confirmed: {counts['confirmed']}; not: {counts['unconfirmed']} (goal: 0)")
    return int(fuzzed < goal or counts["failed"] > 0 or counts["unconfirmed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
