"""The one table of variants: the ways a driver turns input bytes into moves."""

from dataclasses import dataclass, replace
from enum import StrEnum

from gamefuzz.model.games import Framework
from gamefuzz.model.profiles import Difference, Differences
from gamefuzz.model.sanitizers import Sanitizer


class Bounds(StrEnum):
    """How much of a precondition narrows the pick of an argument."""

    NONE = "none"
    THESIS = "thesis"
    EXACT = "exact"


class Feature(StrEnum):
    """What a variant adds to reading its input bit by bit. Each is a switch in the runtime."""

    FINISH = "finish"
    """When the input runs out, the game goes on with seeded legal moves."""
    SWARM = "swarm"
    """Those moves favour some actions, and other ones in each input."""
    STATE = "state"
    """New values in the game's frame count as new coverage."""
    MOVES = "moves"
    """Inputs are cut and changed at the boundaries between moves."""
    BLIND = "blind"
    """An input is only a seed, so nothing is learnt from one game to the next."""


@dataclass(frozen=True)
class Variant:
    name: str
    framework: Framework
    summary: str
    colour: str
    """Its colour in every figure. The thesis's six use Okabe and Ito's colour-blind-safe set."""
    available_only: bool = True
    """Picks only among the actions that the game offers in its current state."""
    bounds: Bounds = Bounds.NONE
    aliases: tuple[str, ...] = ()
    features: frozenset[Feature] = frozenset()
    libfuzzer: tuple[tuple[str, int], ...] = ()
    """Flags that are part of the variant. Only its own entry in a config overrides them."""
    stock: bool = False
    """Runs the fuzzer of rlc's standard library in place of a generated driver."""
    differences: Differences = frozenset()
    """The departures from the thesis's text that it is built and timed with."""
    revision: int = 1
    """Goes up when the same input comes to play other moves, so that old results can tell."""

    @property
    def possible_differences(self) -> Differences:
        """Those that apply to it. The ones in a driver apply only to the thesis's six."""
        possible = {Difference.PROCESS_TIME, _SANITIZER_DIFFERENCE[self.framework]}
        if any(self.name == variant.name for variant in THESIS_VARIANTS):
            possible |= _DRIVER_DIFFERENCES[self.framework]
            if self.framework is _OS and not self.available_only:
                possible.add(Difference.UNCHECKED_ACTIONS)
        return frozenset(possible)

    def with_differences(self, differences: Differences) -> "Variant":
        """This variant with those of the differences that apply to it."""
        return replace(self, differences=differences & self.possible_differences)

    def sanitizer(self, asked: Sanitizer) -> Sanitizer:
        """What its game is compiled with, in an experiment that asks for this sanitizer."""
        return Sanitizer.ADDRESS if Difference.OPENSPIEL_ASAN in self.differences else asked


_RL, _OS = Framework.RULEBOOK, Framework.OPENSPIEL
_SANITIZER_DIFFERENCE = {_RL: Difference.RULEBOOK_ASAN_RUNTIME, _OS: Difference.OPENSPIEL_ASAN}
_READING = {Difference.END_AT_ILLEGAL, Difference.CHUNKED_READER}
_DRIVER_DIFFERENCES = {
    _RL: {*_READING, Difference.UNREAD_TAIL, Difference.PICK_BY_NAME},
    _OS: {*_READING, Difference.COSTLY_EXEC},
}

THESIS_VARIANTS = (
    Variant(
        "rlc-full",
        _RL,
        "available actions, arguments within deduced bounds",
        "#0072B2",
        bounds=Bounds.THESIS,
    ),
    Variant(
        "rlc-no-fsm",
        _RL,
        "any action, arguments within deduced bounds",
        "#56B4E9",
        available_only=False,
        bounds=Bounds.THESIS,
        aliases=("no-fsm",),
    ),
    Variant(
        "rlc-no-precons",
        _RL,
        "available actions, any 64-bit argument",
        "#009E73",
        aliases=("no-precons",),
    ),
    Variant(
        "rlc-blackbox",
        _RL,
        "any action, any 64-bit argument",
        "#CC79A7",
        available_only=False,
        aliases=("blackbox",),
    ),
    Variant("os-whitebox", _OS, "one of the state's legal actions", "#D55E00"),
    Variant("os-blackbox", _OS, "any 64-bit action", "#E69F00", available_only=False),
)

_NO_RAMP = (("len_control", 0), ("max_len", 16384))

_TURBO = Variant(
    "rlc-turbo",
    _RL,
    "legal moves, in whole games that are steered by their own state",
    "#000000",
    bounds=Bounds.EXACT,
    revision=2,
    features=frozenset({Feature.FINISH, Feature.SWARM, Feature.STATE, Feature.MOVES}),
    libfuzzer=_NO_RAMP,
)


def _ablation(feature: Feature, colour: str) -> Variant:
    return replace(
        _TURBO,
        name=f"rlc-turbo-no-{feature}",
        summary=f"as rlc-turbo, without its `{feature}` feature",
        colour=colour,
        features=_TURBO.features - {feature},
    )


# Colours from Tol's muted set, which is also safe for colour-blind readers.
_OTHER_VARIANTS = (
    Variant(
        "rlc-exact",
        _RL,
        "legal moves only, wherever they can be solved for or searched",
        "#332288",
        bounds=Bounds.EXACT,
        revision=2,
    ),
    _TURBO,
    Variant(
        "os-turbo",
        _OS,
        "legal actions, in whole games that are mutated move by move",
        "#882255",
        features=frozenset({Feature.FINISH, Feature.MOVES}),
        libfuzzer=_NO_RAMP,
    ),
    Variant(
        "rlc-random",
        _RL,
        "legal moves at random, with no feedback",
        "#888888",
        bounds=Bounds.EXACT,
        revision=2,
        features=frozenset({Feature.FINISH, Feature.BLIND}),
        libfuzzer=_NO_RAMP,
    ),
    Variant(
        "rlc-stock",
        _RL,
        "any action and argument, parsed by rlc's standard library",
        "#999933",
        available_only=False,
        stock=True,
    ),
    _ablation(Feature.FINISH, "#44AA99"),
    _ablation(Feature.SWARM, "#117733"),
    _ablation(Feature.STATE, "#CC6677"),
    _ablation(Feature.MOVES, "#AA4499"),
)

VARIANTS = {variant.name: variant for variant in THESIS_VARIANTS + _OTHER_VARIANTS}

PLAYERS = {_RL: VARIANTS["rlc-no-precons"], _OS: VARIANTS["os-whitebox"]}
"""For playing a list of moves. These deduce nothing, so whatever goes wrong is the game's doing."""

HUNTERS = {_RL: _TURBO, _OS: VARIANTS["os-turbo"]}
"""What `gamefuzz fuzz` uses unless told otherwise."""
