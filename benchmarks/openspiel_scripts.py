"""Writes a finding as a script that needs only pyspiel, and confirms the finding by running it.

A script plays the finding's moves, and then asserts the promise that gamefuzz says is broken. It
shares no code with the checks, so it is both their test and what a maintainer is sent.
"""

import re
import signal
import subprocess
import sys
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyspiel

Move = int | list[int]
"""An action, or one for each player."""

_SECONDS = 60
_VALGRIND_SLOWDOWN = 5
_WIDTH = 96
_GAME_ERROR = re.compile(r"(?:pyspiel\.SpielError|IndexError|ValueError|RuntimeError|MemoryError)")
_PLACE = re.compile(r"^(?:\S+:\d+:? |uncaught exception: )+")
_STRAY = re.compile(
    r"out of bounds|writes outside|assert\(|SIG[A-Z]+|Sanitizer|did not return|used more"
)
"""A failure whose words are not the game's, so that pyspiel cannot repeat them."""
_VALGRIND = ("valgrind", "--quiet", "--undef-value-errors=no", "--redzone-size=1024")
_INVALID_ACCESS = re.compile(r"(Invalid (?:read|write) of size \d+)\n(?:==\d+== +(?:at|by) .*\n)+")

_PLAYERS = "for p in range(game.num_players())"
_CHOICES = (
    f"choices = [state.legal_actions(p) {_PLAYERS}] if state.is_simultaneous_node() else "
    "[state.legal_actions()]"
)
# The pyspiel for each question that a copy of a state is asked.
_QUESTIONS = {
    "History()": "s.history()",
    "CurrentPlayer()": "s.current_player()",
    "IsTerminal()": "s.is_terminal()",
    "ToString()": "str(s)",
    "MoveNumber()": "s.move_number()",
    "LegalActions()": "s.legal_actions()",
    "ChanceOutcomes()": "s.is_chance_node() and s.chance_outcomes()",
    "Returns()": "s.returns()",
    "InformationStateString()": f"[s.information_state_string(p) {_PLAYERS}]",
    "ObservationString()": f"[s.observation_string(p) {_PLAYERS}]",
    "the game differs": "str(s.get_game())",
}
_VIEWS = {
    "ObservationString()": "state.observation_string(p)",
    "ObservationTensor()": "assert all(abs(x) < float('inf') for x in state.observation_tensor(p))",
    "InformationStateString()": "state.information_state_string(p)",
    "InformationStateTensor()": (
        "assert all(abs(x) < float('inf') for x in state.information_state_tensor(p))"
    ),
}
_SAME = "assert found == expected, (found, expected)"


@dataclass(frozen=True)
class Test:
    """The lines of a script that go before the moves, before each move, and after them all."""

    after: str
    before: str = ""
    each: str = ""


# By the check and a pattern for the rest of its message. The first that matches applies.
_TESTS = {
    "dead-end: ": Test(
        f"{_CHOICES}\nassert any(choices) or state.is_terminal(), 'no legal action'"
    ),
    "legal-order: ": Test(f"{_CHOICES}\nassert all(c == sorted(set(c)) for c in choices), choices"),
    "probabilities: ": Test(
        "odds = [p for _, p in state.chance_outcomes()]\n"
        "assert min(odds) >= -1e-5 and abs(sum(odds) - 1) <= 1e-5, odds"
    ),
    "returns: ": Test(
        "low, high, returns = game.min_utility(), game.max_utility(), state.returns()\n"
        "assert len(returns) == game.num_players(), returns\n"
        "assert all(low - 1e-5 <= r <= high + 1e-5 for r in returns), (returns, low, high)"
    ),
    "utility-sum: .*identical": Test("assert len(set(state.returns())) == 1, state.returns()"),
    "utility-sum: .*zero-sum": Test("assert abs(sum(state.returns())) <= 1e-5, state.returns()"),
    "utility-sum: ": Test(
        "total, stated = sum(state.returns()), game.utility_sum()\n"
        "assert abs(total - stated) <= 1e-5, (total, stated)"
    ),
    "rewards: ": Test(
        before="rewards = []",
        each="if not state.is_chance_node():\n    rewards.append(state.rewards())",
        after="earned = [sum(r) for r in zip(*rewards, state.rewards())]\n"
        "returns = state.returns()\n"
        "assert len(earned) == len(returns) == game.num_players(), (earned, returns)\n"
        "assert all(abs(e - r) <= 1e-5 for e, r in zip(earned, returns)), (earned, returns)",
    ),
    "turns: the game is over, yet CurrentPlayer": Test(
        "assert not state.is_terminal() or state.current_player() == -4, state.current_player()"
    ),
    "turns: CurrentPlayer": Test(
        "dynamics, player = game.get_type().dynamics.name, state.current_player()\n"
        "special = {'SIMULTANEOUS': -2, 'MEAN_FIELD': -5}.get(dynamics)\n"
        "assert -1 <= player < game.num_players() or player == special, player"
    ),
    r"turns: .*LegalActions\(\)": Test(
        "assert not (state.is_terminal() and state.legal_actions()), state.legal_actions()"
    ),
    "turns: ": Test(
        f"{_PLAYERS}:\n"
        "    legal = state.legal_actions(p)\n"
        "    assert p == state.current_player() or not legal, (p, legal)"
    ),
    "action-range: .*MaxChanceOutcomes": Test(
        "outcomes, end = [a for a, _ in state.chance_outcomes()], game.max_chance_outcomes()\n"
        "assert 0 <= min(outcomes) and max(outcomes) < end, (min(outcomes), max(outcomes), end)"
    ),
    "action-range: ": Test(
        f"{_CHOICES}\nactions, end = sum(choices, []), game.num_distinct_actions()\n"
        "assert 0 <= min(actions) and max(actions) < end, (min(actions), max(actions), end)"
    ),
    "chance-outcomes: ": Test(
        "outcomes = sorted(a for a, _ in state.chance_outcomes())\n"
        "assert outcomes == sorted(set(outcomes)), outcomes\n"
        "for legal in (state.legal_actions(), state.legal_actions(-1)):\n"
        "    assert sorted(legal) == outcomes, (legal, outcomes)"
    ),
    "length: ": Test(
        before="count = 0",
        each="count += not state.is_chance_node()",
        after="assert count <= game.max_game_length(), (count, game.max_game_length())",
    ),
    "chance-length: ": Test(
        before="count = 0",
        each="count += state.is_chance_node()",
        after="limit = game.max_chance_nodes_in_history()\nassert count <= limit, (count, limit)",
    ),
    "history: ": Test(
        each="expected = state.history() + (move if isinstance(move, list) else [move])",
        after=f"found = state.history()\n{_SAME}",
    ),
    "state-string: ": Test("str(state)"),
    "action-string: StringToAction": Test(
        "outcomes = state.chance_outcomes() if state.is_chance_node() else []\n"
        "for action in [a for a, _ in outcomes] or state.legal_actions():\n"
        "    name = state.action_to_string(action)\n"
        "    assert state.string_to_action(name) == action, name"
    ),
    "action-string: ": Test(
        "joint = state.is_simultaneous_node()\n"
        "for p in range(game.num_players()) if joint else [state.current_player()]:\n"
        "    names = [state.action_to_string(p, a) for a in state.legal_actions(p)]\n"
        "    assert len(set(names)) == len(names), names"
    ),
    **{
        rf"(observation|information-state): {re.escape(call)}": Test(f"{_PLAYERS}:\n    {line}")
        for call, line in _VIEWS.items()
    },
    "clone: in a clone whose": Test(
        each="clone, expected = state.clone(), ask(state)", after=f"found = ask(clone)\n{_SAME}"
    ),
    "clone: after": Test(
        each="clone = state.clone()",
        after="(clone.apply_actions if isinstance(move, list) else clone.apply_action)(move)\n"
        f"found, expected = ask(clone), ask(state)\n{_SAME}",
    ),
    "clone: ": Test(f"expected, found = ask(state), ask(state.clone())\n{_SAME}"),
    "undo: while undoing all": Test(
        before="trail = []",
        each="trail.append((state.current_player(), move, state.clone()))",
        after="ask(state)\nfor player, move, earlier in reversed(trail):\n"
        "    state.undo_action(player, move)\n"
        f"    found, expected = ask(state), ask(earlier)\n    {_SAME}",
    ),
    "undo: after undoing and redoing": Test(
        each="player = state.current_player()",
        after="expected = ask(state)\nstate.undo_action(player, move)\nstate.apply_action(move)\n"
        f"found = ask(state)\n{_SAME}",
    ),
    "undo: ": Test(
        each="player, earlier = state.current_player(), state.clone()",
        after="expected = ask(earlier)\nask(state)  # This fills any cache.\n"
        "state.undo_action(player, move)\n"
        f"found = ask(state)\n{_SAME}",
    ),
    "serialise: ": Test(
        "saved = pyspiel.serialize_game_and_state(game, state)\n"
        f"found, expected = ask(pyspiel.deserialize_game_and_state(saved)[1]), ask(state)\n{_SAME}"
    ),
    "resample: ": Test(
        "for seed in range(100):\n"
        f"    {_PLAYERS}:\n"
        "        sampler = pyspiel.UniformProbabilitySampler(seed, 0, 1)\n"
        "        other = state.resample_from_infostate(p, sampler)\n"
        "        found, expected = (\n"
        "            (s.current_player(), s.information_state_string(p)) for s in (other, state)\n"
        f"        )\n        {_SAME}"
    ),
}
_PLAYING = Test(f"{_CHOICES}\nif state.is_terminal():\n    state.returns()")
"""For a failure that needs no check."""


@dataclass(frozen=True)
class Confirmation:
    script: str
    symptom: str | None
    """How the script fails. None if it does not, or not in the way that the finding says."""


def moves_of(lines: Sequence[str]) -> list[Move]:
    """The action numbers in a finding's moves. A player with nothing to do gets -1."""
    found = ([re.search(r"\[(-?\d+)\]\s*$", part) for part in line.split("|")] for line in lines)
    moves = [[int(number[1]) if number else -1 for number in parts] for parts in found]
    return [parts if len(parts) > 1 else parts[0] for parts in moves]


def confirm(
    spec: str, moves: Sequence[Move], check: str | None, message: str, folder: str
) -> Confirmation:
    """Runs the finding's script in `folder`. `check` is the one that the finding needs, if any."""
    first = message.partition("\n")[0]
    named = [test for key, test in _TESTS.items() if re.match(key, first)]
    # A crash inside a check does not say which of its parts was running.
    parts = [test for key, test in _TESTS.items() if re.match(key.split(": ")[0], check or "")]
    scripts = [_script(spec, moves, test, first) for test in named[:1] or parts or [_PLAYING]]
    # What the game said as it gave up. There is nothing if it only broke a promise.
    words = _PLACE.sub("", first.partition(" fails: ")[2] if named else first)
    # The check reads back one action's string and the script all, so it may stop at another.
    words = words.partition(" matching ")[0]
    is_stray = bool(_STRAY.search(first))
    for script in scripts:
        symptom = _failure(script, folder) or ""
        if is_stray:
            is_same = bool(symptom) and not re.search("AssertionError|implemented", symptom)
        else:
            is_same = words in symptom if words else symptom.startswith("AssertionError")
        if is_same:
            return Confirmation(script, symptom)
    # pyspiel is built without bounds checks, so a stray access may pass unless it is watched.
    watched = ((script, _invalid_access(script, folder)) for script in scripts if is_stray)
    return Confirmation(*next((pair for pair in watched if pair[1]), (scripts[0], None)))


def _script(spec: str, moves: Sequence[Move], test: Test, message: str) -> str:
    lines = ["import pyspiel", f"game = pyspiel.load_game({spec!r})"]
    kind = next(it for it in pyspiel.registered_games() if it.short_name == spec.split("(")[0])
    is_mean_field = kind.dynamics == pyspiel.GameType.Dynamics.MEAN_FIELD
    lines.append(f"state = game.new_initial_state{'s()[0]' if is_mean_field else '()'}")
    if "ask(" in test.each + test.after:
        asked = next((code for call, code in _QUESTIONS.items() if call in message), "str(s)")
        lines.append(f"ask = lambda s: {asked}")
    lines.append(test.before)
    if moves:
        lines += textwrap.wrap(f"for move in {list(moves)}:", _WIDTH, subsequent_indent=" " * 8)
        lines += (textwrap.indent(it, "    ") for it in _loop(moves, test, is_mean_field))
    return "\n".join(filter(None, (*lines, test.after))) + "\n"


def _loop(moves: Sequence[Move], test: Test, is_mean_field: bool) -> Iterator[str]:
    alone, joint = (
        "state.apply_action_with_legality_check",
        "state.apply_actions_with_legality_checks",
    )
    yield test.each
    if any(isinstance(move, list) for move in moves):
        yield f"if isinstance(move, list):\n    {joint}(move)\nelse:\n    {alone}(move)"
    else:
        yield f"{alone}(move)"
    if is_mean_field:
        yield (
            "if state.is_mean_field_node():\n"
            "    support = state.distribution_support()\n"
            "    state.update_distribution([1 / len(support) for _ in support])"
        )


def _failure(script: str, folder: str) -> str | None:
    """How the script fails by the game's fault. An illegal move or a slip in the script is none."""
    try:
        run = _run((), script, folder)
    except subprocess.TimeoutExpired:
        return f"no end within {_SECONDS} s"
    if run.returncode < 0:
        return signal.Signals(-run.returncode).name
    errors = re.findall(rf"(?m)^(?:AssertionError|{_GAME_ERROR.pattern}).*", run.stderr)
    is_illegal = "with illegal action" in run.stderr
    return errors[-1] if run.returncode and errors and not is_illegal else None


def _invalid_access(script: str, folder: str) -> str | None:
    try:
        report = _run(_VALGRIND, script, folder).stderr
    except (FileNotFoundError, subprocess.TimeoutExpired):
        return None
    in_game = (found for found in _INVALID_ACCESS.finditer(report) if "open_spiel::" in found[0])
    return next((f"under Valgrind: {found[1]}" for found in in_game), None)


def _run(prefix: Sequence[str], script: str, folder: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [*prefix, sys.executable, "-I", "-"],
        input=script,
        cwd=folder,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=_SECONDS * (_VALGRIND_SLOWDOWN if prefix else 1),
        check=False,
    )
