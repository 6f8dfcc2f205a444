"""An experiment with every default filled in and every name resolved."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from gamefuzz.engines import Search
from gamefuzz.model.against import Against
from gamefuzz.model.brief import brief
from gamefuzz.model.bugs import RealBug
from gamefuzz.model.games import Game, Source
from gamefuzz.model.goals import Goal
from gamefuzz.model.profiles import Differences, Profile, Switches, switched
from gamefuzz.model.programs import Program
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.variants import EngineOptions, OptionValue, Variant, merged
from gamefuzz.targets.linking import KINDS

DEFAULT_CAP_SECONDS = 150.0
DEFAULT_TRIALS = 10
DEFAULT_SEED = 1
DEFAULT_ENGINE = "libfuzzer"
DEFAULT_HANG_LIMIT_SECONDS = 25.0
DEFAULT_MEMORY_LIMIT_MB = 2048


@dataclass(frozen=True)
class StrategySettings:
    """What `gamefuzz strategies` measures. A run ignores it."""

    use: tuple[str, ...] = ()
    """The names of the strategies. Without any, all of them are measured."""
    messages: int = 1000
    max_moves: int = 200
    mix: tuple[tuple[str, float], ...] = ()
    """Strategies with their weights, which need not add up to 1."""
    max_bytes: int = 2048


@dataclass(frozen=True)
class GameEntry:
    game: Game
    depths: tuple[int, ...]
    """Ascending, without repeats."""
    trials: int
    template: Path | None = None
    """The file of message templates that strategy III fills in."""


@dataclass(frozen=True)
class ProgramEntry:
    program: Program
    trials: int


@dataclass(frozen=True)
class VariantEntry:
    label: str
    """Its name in results and figures: the variant's own, unless the config gives another."""
    variant: Variant
    """The variant with the parts and the options that the entry gives it."""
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
    settings: Mapping[str, OptionValue] = field(hash=False)
    """The engine's options, and `max_len`, which is set under `libfuzzer` for every engine."""
    depths: tuple[int, ...]
    trials: int
    bug: RealBug | None = field(default=None, compare=False)
    """The real bug that is put back into the game. Its checks are among the variant's."""

    @property
    def source(self) -> Source:
        source = self.game.source(self.variant.framework)
        assert source is not None, "a cell's game has an implementation for its variant"
        return source

    @property
    def unedited(self) -> Source:
        """The game without its real bug."""
        return RealBug.unedited(self.source)

    @property
    def against(self) -> Against | None:
        """What its target plays in step, since nothing else shows a bug in the rules."""
        return Against(self.unedited) if self.bug and self.bug.is_rule_bug else None

    def search(self, seed: int) -> Search:
        """What the engine is asked to do in the trial that has this seed."""
        return Search(seed, self.settings, seeds=self.variant.corpus)


@brief
@dataclass(frozen=True)
class Experiment:
    name: str
    games: tuple[GameEntry, ...]
    variants: tuple[VariantEntry, ...]
    cap_seconds: float = DEFAULT_CAP_SECONDS
    seed: int = DEFAULT_SEED
    sanitizer: Sanitizer = Sanitizer.NONE
    engines: tuple[str, ...] = (DEFAULT_ENGINE,)
    options: EngineOptions = field(default_factory=dict, hash=False)
    hang_limit_seconds: float = DEFAULT_HANG_LIMIT_SECONDS
    memory_limit_mb: int = DEFAULT_MEMORY_LIMIT_MB
    give_up_after: int | None = None
    strategies: StrategySettings = field(default_factory=StrategySettings)
    notes: tuple[str, ...] = field(default=(), compare=False)
    """Remarks for the config's author on how it was read."""
    profile: Profile = Profile.AS_DESCRIBED
    switches: Switches = ()
    give_up_trials: int | None = None
    goal: Goal = field(default_factory=Goal)
    file: Path | None = field(default=None, compare=False)
    """The config that it was read from."""
    programs: tuple[ProgramEntry, ...] = ()
    """Only `gamefuzz strategies` measures them."""

    @property
    def differences(self) -> Differences:
        """The profile's differences, as switched for the whole experiment."""
        return switched(self.profile.differences, self.switches)

    def variant_of(self, entry: VariantEntry) -> Variant:
        """The entry's variant, with the differences that it runs under."""
        return entry.variant.with_differences(switched(self.differences, entry.switches))

    def options_of(self, entry: VariantEntry) -> EngineOptions:
        """The options of the entry's variant, over those of the experiment."""
        return merged(self.options, entry.variant.options)

    def _settings(self, entry: VariantEntry, engine: str) -> Mapping[str, OptionValue]:
        options = self.options_of(entry)
        shared = {
            key: it for key, it in options.get(DEFAULT_ENGINE, {}).items() if key == "max_len"
        }
        return {**shared, **options.get(engine, {})}

    def _cell(self, played: GameEntry, entry: VariantEntry, source: Source, engine: str) -> Cell:
        variant, bug = self.variant_of(entry), KINDS[source.framework].real_bug(source)
        return Cell(
            game=played.game,
            label=entry.label,
            variant=replace(variant, checks=variant.checks | bug.checks) if bug else variant,
            engine=engine,
            settings=self._settings(entry, engine),
            depths=played.depths,
            trials=entry.trials or played.trials,
            bug=bug,
        )

    def cells(self) -> tuple[Cell, ...]:
        """Returns a cell for each engine and each game with each variant that fits it."""
        return tuple(
            self._cell(played, entry, source, engine)
            for played in self.games
            for entry in self.variants
            if (source := played.game.source(entry.variant.framework))
            for engine in self.engines
        )

    @property
    def trial_count(self) -> int:
        return sum(len(cell.depths) * cell.trials for cell in self.cells())
