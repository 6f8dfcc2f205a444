"""Emits the part of a driver that calls the game's hooks.

The functions that it uses are in c/checks.c. They decide when a hook is called, and judge what it
returns.
"""

import re
from collections.abc import Iterator

from gamefuzz.targets.rulebook.checking.hooks import LOG, Hook
from gamefuzz.targets.rulebook.checking.invariants import Loop, Site
from gamefuzz.targets.rulebook.checking.model import Checkable
from gamefuzz.targets.rulebook.declarations import GAME_VARIABLE
from gamefuzz.targets.rulebook.pickers import Helpers, indented
from gamefuzz.targets.rulebook.types import INT

CHECK_FUNCTIONS = (
    "gf_game_starts(Int frame)",
    "gf_is_new_state() -> Bool",
    "gf_check_ranges()",
    "gf_wants_invariant() -> Bool",
    "gf_invariant(Bool holds, StringLiteral which)",
    "gf_wants_num_players() -> Bool",
    "gf_num_players(Int count)",
    "gf_wants_current_player() -> Bool",
    "gf_current_player(Int player)",
    "gf_wants_score() -> Bool",
    "gf_scored_player() -> Int",
    "gf_score(Float score)",
    "gf_wants_pretty_print() -> Bool",
    "gf_printed()",
    "gf_wants_log() -> Bool",
    "gf_wants_max_length() -> Bool",
    "gf_max_length(Int moves)",
    "gf_save_state()",
    "gf_restore_state()",
    "gf_show_frame()",
    "gf_explore() -> Bool",
)


def check_statements(game: Checkable, helpers: Helpers) -> list[str]:
    """The body of the function that checks a state."""
    hooks = game.hooks
    lines = ["gf_check_ranges()"] * game.layout.has_ranges
    if game.invariants:
        calls = [line for site in game.invariants for line in _invariant(site, helpers)]
        lines += ["if gf_wants_invariant():", *indented(calls)]
    for hook in hooks.of("get_num_players"):
        lines += _when("if gf_wants_num_players():", hook, "gf_num_players(get_num_players())")
    for hook in hooks.of("get_current_player"):
        call = f"gf_current_player(get_current_player({GAME_VARIABLE}))"
        lines += _when("if gf_wants_current_player():", hook, call)
    for hook in hooks.of("score"):
        score = f"score({GAME_VARIABLE}, gf_scored_player())"
        call = f"gf_score(float({score}))" if hook.result == INT else f"gf_score({score})"
        lines += _when("while gf_wants_score():", hook, call)
    for hook in hooks.of("pretty_print"):
        call = f"pretty_print({GAME_VARIABLE})"
        lines += _when("if gf_wants_pretty_print():", hook, call, "gf_printed()")
    if logs := hooks.of(LOG):
        calls = [line for hook in logs for line in _undone(hook, f"{hook.name}({GAME_VARIABLE})")]
        lines += ["if gf_wants_log():", *indented(calls)]
    for hook in hooks.of("max_game_lenght"):
        lines += _when("if gf_wants_max_length():", hook, "gf_max_length(max_game_lenght())")
    return lines


def _when(condition: str, hook: Hook, *lines: str) -> list[str]:
    return [condition, *indented(_undone(hook, *lines))]


def _undone(hook: Hook, *lines: str) -> list[str]:
    """The lines that call a hook, with any change that it makes to the game taken back."""
    return ["gf_save_state()", *lines, "gf_restore_state()"] if hook.may_write else list(lines)


def _invariant(site: Site, helpers: Helpers) -> Iterator[str]:
    hook, place = site.hook, helpers.source_of(site.place)
    call = f"{place}.invariant()" if hook.is_method else f"invariant({place})"
    file = re.sub(r'["\\\n]', "?", hook.location.file)
    which = f"the invariant of {site.place.type.name} ({file}, line {hook.location.line})"
    lines = _undone(hook, f'gf_invariant({call}, "{which}")')
    for step in reversed(site.steps):
        if isinstance(step, Loop):
            counter, count = step.counter, helpers.source_of(step.count)
            body = indented([*lines, f"{counter} = {counter} + 1"])
            lines = [f"let {counter} = 0", f"while {counter} < {count}:", *body]
        else:
            lines = [f"if {helpers.source_of(step)}:", *indented(lines)]
    yield from lines
