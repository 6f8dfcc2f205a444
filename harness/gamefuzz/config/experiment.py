"""An experiment with every default filled in and every name resolved."""

from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from gamefuzz.model.games import Game
from gamefuzz.model.profiles import Differences, Profile, Switches, switched
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.variants import Variant

DEFAULT_CAP_SECONDS = 150.0
DEFAULT_TRIALS = 10
DEFAULT_SEED = 1
DEFAULT_ENGINE = "libfuzzer"
DEFAULT_HANG_LIMIT_SECONDS = 25.0
DEFAULT_MEMORY_LIMIT_MB = 2048

STRATEGY_NAMES = ("I.a", "I.b", "II.a", "II.b", "III", "IV")


@dataclass(frozen=True)
class LibFuzzerSettings:
    """libFuzzer's flags of the same names. None leaves a flag to the level below."""

    len_control: int | None = None
    max_len: int | None = None

    def given(self) -> dict[str, int]:
        """The flags that are set, by name."""
        return {name: value for name, value in asdict(self).items() if value is not None}

    def over(self, below: "LibFuzzerSettings") -> "LibFuzzerSettings":
        """These settings, with the unset ones taken from `below`."""
        return replace(below, **self.given())


@dataclass(frozen=True)
class StrategySettings:
    """What `gamefuzz strategies` measures. A run ignores it."""

    use: tuple[str, ...] = ()
    """Empty stands for all of them."""
    messages: int = 1000
    max_moves: int = 200
    mix: tuple[tuple[str, float], ...] = ()
    """Strategies with their weights, which need not add up to 1."""


@dataclass(frozen=True)
class GameEntry:
    game: Game
    depths: tuple[int, ...]
    """Ascending, without repeats."""
    trials: int
    template: Path | None = None
    """For strategy III."""


@dataclass(frozen=True)
class VariantEntry:
    label: str
    """Its name in results and figures: the variant's own, unless the config gives another."""
    variant: Variant
    libfuzzer: LibFuzzerSettings = field(default_factory=LibFuzzerSettings)
    """Only what this entry sets itself."""
    trials: int | None = None
    """Overrides every game's number of trials."""
    switches: Switches = ()


@dataclass(frozen=True)
class Cell:
    """One game under one variant entry and one engine: `trials` trials at each depth."""

    game: Game
    label: str
    variant: Variant
    engine: str
    libfuzzer: LibFuzzerSettings
    depths: tuple[int, ...]
    trials: int


@dataclass(frozen=True)
class Experiment:
    name: str
    games: tuple[GameEntry, ...]
    variants: tuple[VariantEntry, ...]
    cap_seconds: float = DEFAULT_CAP_SECONDS
    seed: int = DEFAULT_SEED
    sanitizer: Sanitizer = Sanitizer.NONE
    engines: tuple[str, ...] = (DEFAULT_ENGINE,)
    libfuzzer: LibFuzzerSettings = field(default_factory=LibFuzzerSettings)
    hang_limit_seconds: float = DEFAULT_HANG_LIMIT_SECONDS
    memory_limit_mb: int = DEFAULT_MEMORY_LIMIT_MB
    give_up_after: int | None = None
    strategies: StrategySettings = field(default_factory=StrategySettings)
    notes: tuple[str, ...] = field(default=(), compare=False)
    """What its author should know about how the config was read."""
    profile: Profile = Profile.AS_DESCRIBED
    switches: Switches = ()
    give_up_trials: int | None = None

    @property
    def differences(self) -> Differences:
        """The profile's, as switched for the whole experiment."""
        return switched(self.profile.differences, self.switches)

    def variant_of(self, entry: VariantEntry) -> Variant:
        """The entry's variant, with the differences that it runs under."""
        return entry.variant.with_differences(switched(self.differences, entry.switches))

    def settings_of(self, entry: VariantEntry) -> LibFuzzerSettings:
        """The entry's settings over the variant's own, and those over the experiment's."""
        return entry.libfuzzer.over(replace(self.libfuzzer, **dict(entry.variant.libfuzzer)))

    def cells(self) -> tuple[Cell, ...]:
        """Each game under each variant that it has an implementation for, and each engine."""
        return tuple(
            Cell(
                game=played.game,
                label=entry.label,
                variant=self.variant_of(entry),
                engine=engine,
                libfuzzer=self.settings_of(entry),
                depths=played.depths,
                trials=entry.trials or played.trials,
            )
            for played in self.games
            for entry in self.variants
            if played.game.source(entry.variant.framework) is not None
            for engine in self.engines
        )

    @property
    def trial_count(self) -> int:
        return sum(len(cell.depths) * cell.trials for cell in self.cells())
