"""The two readings of the thesis, and the differences between them.

`as-described` follows the text of C. Cebeci's thesis (2024). `as-published` follows the programs
that drew its figures. docs/profiles.md gives the source of each difference.
"""

from collections.abc import Collection, Iterable
from enum import StrEnum


class Difference(StrEnum):
    """One way in which the published programs depart from the text. The value is its config key."""

    END_AT_ILLEGAL = "end_at_illegal"
    """An illegal or unavailable call ends the input, and is not skipped."""
    UNREAD_TAIL = "unread_tail"
    """A RuleBook input ends when 10 bytes or fewer are left before a move."""
    PICK_BY_NAME = "pick_by_name"
    """A RuleBook driver picks among the actions' names, and not among their statements."""
    CHUNKED_READER = "chunked_reader"
    """Picks are read in chunks, the earlier ones more significant, and may share a byte."""
    COSTLY_EXEC = "costly_exec"
    """An OpenSpiel exec loads the game, prints every state and ends by an exception."""
    UNCHECKED_ACTIONS = "unchecked_actions"
    """os-blackbox leaves it to the game to refuse an action, if the game offers to."""
    OPENSPIEL_ASAN = "openspiel_asan"
    """OpenSpiel games and their drivers are compiled with AddressSanitizer."""
    RULEBOOK_ASAN_RUNTIME = "rulebook_asan_runtime"
    """RuleBook targets get AddressSanitizer's allocator, but none of its checks."""
    PROCESS_TIME = "process_time"
    """A trial's time is that of its whole process, and not from its first input."""
    PUBLISHED_GAMES = "published_games"
    """The thesis's three games have the rules and data structures of its benchmarks."""


Differences = frozenset[Difference]
Switches = tuple[tuple[Difference, bool], ...]
"""Differences that are switched on or off, whatever the level below says."""


class Profile(StrEnum):
    AS_DESCRIBED = "as-described"
    AS_PUBLISHED = "as-published"

    @property
    def differences(self) -> Differences:
        return frozenset(Difference if self is Profile.AS_PUBLISHED else ())


def in_order(differences: Iterable[Difference]) -> tuple[Difference, ...]:
    """The differences in the order of their declaration, which is how they are stored and shown."""
    given = set(differences)
    return tuple(difference for difference in Difference if difference in given)


def switched(differences: Differences, switches: Switches) -> Differences:
    states = dict.fromkeys(differences, True) | dict(switches)
    return frozenset(difference for difference, is_on in states.items() if is_on)


def switches_between(below: Differences, wanted: Collection[Difference]) -> Switches:
    """The fewest switches that turn the differences of the level below into those wanted."""
    return tuple((it, it in wanted) for it in in_order(below.symmetric_difference(wanted)))


def describe_switches(switches: Switches) -> list[str]:
    return [f"{'with' if is_on else 'without'} {difference}" for difference, is_on in switches]
