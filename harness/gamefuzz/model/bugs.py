"""A real bug: a defect that a framework's own game once had, and the edits that put it back."""

from dataclasses import dataclass, replace

from gamefuzz.model.games import OpenSpielSource, Source


@dataclass(frozen=True)
class Edit:
    """New code in place of some lines of a file. It is an insertion if `last` is below `first`."""

    file: str
    first: int
    last: int
    code: str


@dataclass(frozen=True)
class RealBug:
    name: str
    commit: str
    """The upstream commit that fixed it."""
    defect: str
    spec: str
    """The game with its parameters."""
    checks: frozenset[str]
    """Those to play it with. It is never empty, so a target with these also checks array bounds."""
    is_rule_bug: bool
    """Whether it breaks no check, and is seen by playing in step with the unedited game."""
    trace: tuple[str, ...]
    """Moves that fail with the edits, and pass without."""
    edits: tuple[Edit, ...]

    @staticmethod
    def unedited(source: Source) -> Source:
        """The same game with the same parameters, as it is released."""
        return replace(source, bug=None) if isinstance(source, OpenSpielSource) else source
