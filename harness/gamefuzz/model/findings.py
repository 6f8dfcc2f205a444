"""A finding is a list of moves that makes a game fail."""

from dataclasses import dataclass
from enum import StrEnum

from gamefuzz.model.against import Against
from gamefuzz.model.games import Framework, Source
from gamefuzz.model.profiles import Difference, Profile
from gamefuzz.model.sanitizers import Sanitizer


class FindingKind(StrEnum):
    PLANTED_BUG = "planted_bug"
    ASSERTION = "assertion"
    CRASH = "crash"
    SANITIZER = "sanitizer"
    EXIT = "exit"
    HANG = "hang"
    OUT_OF_MEMORY = "out_of_memory"
    DEAD_END = "dead_end"
    INVARIANT = "invariant"
    DIVERGENCE = "divergence"

    def is_like(self, other: "FindingKind") -> bool:
        """Tells whether one bug may show as either kind."""
        return self is other or (self in RUNAWAYS and other in RUNAWAYS)


RUNAWAYS = (FindingKind.HANG, FindingKind.OUT_OF_MEMORY)
"""A loop that never ends and keeps allocating may reach either limit first."""


@dataclass(frozen=True)
class Finding:
    game: str
    source: Source
    """Where the game is now, so that a replay sees later edits."""
    variant: str
    """A variant's name, never a label."""
    depth: int
    kind: FindingKind
    moves: tuple[str, ...]
    """One line of text a move. They outlive a rebuild."""
    input: bytes | None = None
    """Means something only to the binary that found it. None if its file is gone."""
    sanitizer: Sanitizer = Sanitizer.NONE
    message: str = ""
    location: str | None = None
    """`file:line` in the game's source, if known."""
    in_precondition: bool = False
    """The last move was only being checked, so a replay that refuses it shows a fix."""
    hang_limit_seconds: float | None = None
    memory_limit_mb: int | None = None
    """The limits that a hang or a lack of memory broke, which a replay must use too."""
    profile: Profile = Profile.AS_DESCRIBED
    differences: tuple[Difference, ...] = ()
    """Those of the target that found it."""
    checks: tuple[str, ...] | None = None
    """The checks that were on, which a replay runs too. None stands for the released ones."""
    check: str | None = None
    """The check without which the moves show nothing."""
    state: str | None = None
    """The state before the last move."""
    state_after: str | None = None
    """The state after it, where the game could make the move and a check objects to the result."""
    output: str = ""
    """The end of what the game printed."""
    stack: tuple[str, ...] = ()
    """The calls at the failure, innermost first."""
    against: Against | None = None
    """The implementation that was played in step, which a replay plays too."""
    in_other: bool = False
    """The failure is that implementation's, and so are `location` and `stack`."""
    is_on_copy: bool = False
    """The game is gone from where it was, so `source` is the copy in the finding's results."""

    @property
    def framework(self) -> Framework:
        return self.source.framework
