"""A variant is one way to fuzz a game, put together from parts that do not depend on each other."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from gamefuzz.errors import InputError
from gamefuzz.model.games import Framework
from gamefuzz.model.profiles import Difference, Differences
from gamefuzz.model.sanitizers import Sanitizer


@dataclass(frozen=True)
class UserFiles:
    """Files of the user's, read once, so that what is built or run is what was hashed."""

    folder: Path = field(compare=False)
    """Where they were read."""
    files: tuple[tuple[str, bytes], ...] = field(repr=False)
    """Each relative path with its content. The main file, if there is one, comes first."""

    @property
    def main(self) -> str:
        return self.files[0][0]


PART_ROLES = ("mutator", "decoder", "corpus")
"""The parts of a variant that a user can give as files. Each is a field and a config key."""

OptionValue = int | str | UserFiles
EngineOptions = Mapping[str, Mapping[str, OptionValue]]
"""Values by the name of the engine, and then by the name of the option."""


def merged(*levels: EngineOptions) -> EngineOptions:
    """The options of all the levels. Where two set the same one, the later level wins."""
    options: dict[str, dict[str, OptionValue]] = {}
    for level in levels:
        for engine, values in level.items():
            options[engine] = {**options.get(engine, {}), **values}
    return options


class Bounds(StrEnum):
    """How much of a precondition narrows the pick of an argument."""

    NONE = "none"
    THESIS = "thesis"
    EXACT = "exact"


@dataclass(frozen=True)
class MoveDecoder:
    """A decoder that starts each move on a byte, after a header that seeds the game."""

    finish: bool = False
    """When the input runs out, the game goes on with seeded legal moves."""
    swarm: bool = False
    """Those moves favour some actions, and other ones in each input."""
    blind: bool = False
    """An input is only a seed, so nothing is learnt from one game to the next."""


class Mutator(StrEnum):
    """The built-in mutators. Both write inputs for a `MoveDecoder`."""

    MOVES = "moves"
    """Inputs are cut and changed at the boundaries between moves."""
    SEED = "seed"
    """Each input is replaced by a fresh seed."""


class Part(StrEnum):
    """The parts of an `Explorer`. docs/explore.md says what each one does."""

    GAMES = "games"
    BIAS = "bias"
    EDGES = "edges"
    VALUES = "values"
    LENGTH = "length"
    MEASURE = "measure"
    MUTATION = "mutation"
    DRIFT = "drift"
    WIDE = "wide"
    NARROW = "narrow"
    THOROUGH = "thorough"
    SHARES = "shares"
    COPIES = "copies"


@dataclass(frozen=True)
class Explorer:
    """A search that plays on from copies of states. The engine runs it as its mutator."""

    without: Part | None = None
    """The part that an ablation leaves out."""


class Feedback(StrEnum):
    """What counts as new coverage."""

    NONE = "none"
    """For random play, whose game is then compiled without counters or compare tracing."""
    EDGES = "edges"
    STATE = "state"
    """Edges, and new values in the game's frame."""


@dataclass(frozen=True)
class Variant:
    """Driver options, a decoder, a mutator, feedback, engine options and seed inputs."""

    name: str
    framework: Framework
    summary: str
    colour: str | None = None
    """A built-in variant's colour in every figure."""
    aliases: tuple[str, ...] = ()
    revision: int = 1
    """Goes up when the same input comes to play other moves, so that old results can tell."""
    forerunner: str | None = None
    """A variant whose inputs play the same games in this one, so that its corpus can be used."""

    available_only: bool = True
    """The driver picks only among the actions that the game offers in its current state."""
    bounds: Bounds = Bounds.NONE
    stock: bool = False
    """The framework's own fuzzer runs in place of a driver of ours."""
    checks: frozenset[str] = frozenset()
    """The names of the checks that the driver runs. A benchmark has none unless it asks."""
    debug: bool = False
    """Built so that a call stack names the game's lines, even if that makes it too slow to fuzz."""
    replays_only: bool = False
    """It only plays lists of moves, so its game need not be compiled for an engine."""

    decoder: MoveDecoder | UserFiles | None = None
    """How bytes become picks. None gives each pick as few bits as it needs."""
    mutator: Mutator | UserFiles | None = None
    """None leaves mutation to the engine."""
    feedback: Feedback = Feedback.EDGES
    explorer: Explorer | None = None
    """If there is one, the driver also defines the functions of runtime/include/explore.h."""
    options: EngineOptions = field(default_factory=dict, hash=False)
    """The variant's own engine options. Only its own entry in a config wins over them."""
    corpus: UserFiles | None = None
    """The inputs that the engine starts from."""

    switchable: Differences = frozenset()
    """The differences between the profiles that apply to it."""
    differences: Differences = frozenset()
    """Those that it is built and timed with."""

    def __post_init__(self) -> None:
        if isinstance(self.mutator, Mutator) and not isinstance(self.decoder, MoveDecoder):
            raise InputError(
                f"the mutator of {self.name} writes inputs for that variant's own decoder; "
                "give a `mutator` too, or start from a variant that has none, such as rlc-exact"
            )
        if self.explorer and (self.mutator or not self.outlasts_input):
            raise InputError(
                f"{self.name} writes its own inputs, so it cannot take a mutator or a decoder; "
                "start from a variant that does not explore, such as rlc-exact"
            )
        if self.stock and self.decoder:
            raise InputError(f"{self.name} makes no picks, so it cannot take a decoder")

    @property
    def possible_differences(self) -> Differences:
        """Those that apply to it. Another decoder takes the place of both profiles' own."""
        return self.switchable - {Difference.CHUNKED_READER} if self.decoder else self.switchable

    @property
    def outlasts_input(self) -> bool:
        """Whether a game goes on when its input runs out, so that `max_len` does not limit it."""
        return isinstance(self.decoder, MoveDecoder) and self.decoder.finish

    @property
    def plays_alone(self) -> bool:
        """Whether it is random play, with no part of a user's. In a trial it needs no engine."""
        is_blind = isinstance(self.decoder, MoveDecoder) and self.decoder.blind
        return is_blind and self.mutator is Mutator.SEED and self.corpus is None

    @property
    def is_instrumented(self) -> bool:
        """A part of a user's gets edges, even in a variant that reads none by itself."""
        return self.feedback is not Feedback.NONE or not self.plays_alone

    @property
    def is_steered(self) -> bool:
        """Whether an engine picks its inputs by their edges, so that exec counts depend on them."""
        return self.is_instrumented and not (self.replays_only or self.explorer)

    def instrumented(self) -> "Variant":
        """This variant with edges, for whoever needs a corpus. An input plays the same game."""
        return self if self.is_instrumented else replace(self, feedback=Feedback.EDGES)

    def with_differences(self, differences: Differences) -> "Variant":
        """This variant with those of the differences that apply to it."""
        return replace(self, differences=differences & self.possible_differences)

    def sanitizer(self, asked: Sanitizer) -> Sanitizer:
        """What its game is compiled with, in an experiment that asks for this sanitizer."""
        return Sanitizer.ADDRESS if Difference.OPENSPIEL_ASAN in self.differences else asked
