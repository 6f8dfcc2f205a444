"""All that the checks need to know about one game."""

from dataclasses import dataclass

from gamefuzz.targets.rulebook.checking.endings import is_endless
from gamefuzz.targets.rulebook.checking.hooks import INVARIANT, Hooks, find_hooks
from gamefuzz.targets.rulebook.checking.invariants import Site, invariant_sites
from gamefuzz.targets.rulebook.checking.layout import Layout, frame_layout
from gamefuzz.targets.rulebook.declarations import Declarations
from gamefuzz.targets.rulebook.dump import Operation
from gamefuzz.targets.rulebook.expressions import State


@dataclass(frozen=True)
class Checkable:
    """What there is to check in a game, as read from its typed dump."""

    hooks: Hooks
    invariants: tuple[Site, ...]
    layout: Layout
    is_endless: bool

    @property
    def warnings(self) -> tuple[str, ...]:
        """A line for each function that looks as if a check would call it, though none does."""
        called = {site.hook for site in self.invariants}
        return self.hooks.warnings + tuple(
            f"{hook.location}: invariant is not checked; "
            f"gamefuzz reaches no {hook.parameters[0].name} among the game's `frm` variables"
            for hook in self.hooks.of(INVARIANT)
            if hook not in called
        )


def read_checkable(declarations: Declarations, function: Operation, state: State) -> Checkable:
    """`function` is the entry action."""
    hooks = find_hooks(declarations, state.type)
    sites = invariant_sites(declarations, hooks.of(INVARIANT), state)
    return Checkable(hooks, sites, frame_layout(declarations, function), is_endless(function))
