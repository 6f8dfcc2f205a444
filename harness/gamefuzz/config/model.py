"""A config as it is written. The docstrings here are the JSON Schema's descriptions."""

import shlex
from functools import partial
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import BeforeValidator, ConfigDict, Field, create_model, model_validator

from gamefuzz import plugins
from gamefuzz.config import experiment, fields
from gamefuzz.config.fields import Count, Depth, Name, Section, Text, VariantName, as_list
from gamefuzz.documents import fold
from gamefuzz.model.goals import Bugs, Until
from gamefuzz.model.profiles import Difference, Profile, Switches
from gamefuzz.model.sanitizers import Sanitizer

ANCHOR_PREFIX = "x-"


class OptionsSection(Section):
    """A section that may also hold each engine's options, under the engine's name."""

    model_config = ConfigDict(extra="allow")

    @classmethod
    def known_keys(cls) -> list[str]:
        return [*super().known_keys(), *plugins.engines().parts]

    @property
    def written_options(self) -> dict[str, object]:
        return self.model_extra or {}


if TYPE_CHECKING:
    DifferencesSection = Section
else:
    DifferencesSection = create_model(
        "DifferencesSection",
        __base__=Section,
        __doc__="Single differences between the profiles, switched on or off.",
        **{difference.value: (fields.Switch | None, None) for difference in Difference},
    )


def switches_of(section: DifferencesSection | None) -> Switches:
    return tuple((Difference(key), is_on) for key, is_on in section or () if is_on is not None)


class DepthRange(Section):
    """Every `step`th depth, from `from` up to and including `to`."""

    start: Depth = Field(alias="from")
    to: Depth
    step: Depth = 1

    @classmethod
    def expand(cls, value: object) -> object:
        if isinstance(value, dict):
            return value
        if isinstance(value, str) and any(
            sign in value.strip()[1:] for sign in (",", " ", "-", "..")
        ):
            raise ValueError("write a list such as [1, 5, 9] or a range such as {from: 1, to: 9}")
        return {"from": value, "to": value}

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if self.to < self.start:
            raise ValueError(f"the range from {self.start} to {self.to} is empty; swap its ends")
        return self

    @property
    def depths(self) -> range:
        return range(self.start, self.to + 1, self.step)


_Depths = Annotated[
    tuple[DepthRange, ...],
    BeforeValidator(as_list, json_schema_input_type=Depth | DepthRange | list[Depth | DepthRange]),
]
_Texts = Annotated[
    tuple[Text, ...], BeforeValidator(as_list, json_schema_input_type=Text | list[Text])
]


class GameSection(Section):
    """A shipped game, a real bug, or with `rl` or `openspiel` a game of your own."""

    depths: _Depths = ()
    """A depth, a range, or a list of these. Depth 1 unless set."""
    trials: Count | None = None
    """Trials at each depth, in place of the experiment's number."""
    rl: Text | None = None
    """A RuleBook file, relative to the config."""
    include: _Texts = ()
    """Folders searched for that file's imports."""
    entry: Text | None = None
    """The action that starts it, as a name or a call such as `nim(12)`."""
    openspiel: Text | None = None
    """A C++ file that registers an OpenSpiel game, relative to the config."""
    spec: Text | None = None
    """What `LoadGame` is given for that file, such as `nim(piles=3)`."""
    bug: Text | None = None
    """A real bug to put back into its game: a shipped one's name, or a YAML file."""
    template: Text | None = None
    """Strategy III's template, relative to the config."""


def _words(value: object) -> object:
    """A command may be one line, which is split as a shell would split it."""
    words = as_list(shlex.split(value) if isinstance(value, str) else value)
    if isinstance(words, list) and not all(isinstance(word, str) for word in words):
        raise ValueError("write it as one line, or as a list of words")
    return words


class ProgramSection(Section):
    """A shipped SIP phone, or with `command` a program of your own that reads UDP."""

    use: Text | None = None
    """The shipped program to start from, if this entry has another name."""
    command: Annotated[
        tuple[fields.Verbatim, ...],
        BeforeValidator(_words, json_schema_input_type=Text | list[fields.Verbatim]),
    ] = ()
    """Runs without a shell, in a scratch home. A path to its program is relative to the config."""
    files: dict[str, Text | None] = Field(default_factory=dict)
    """Files to copy into that home, as NAME: FILE. `NAME/:` makes an empty folder."""
    port: fields.Port | None = None
    """The UDP port on which it listens."""
    sender_port: fields.Port | None = None
    """The port that messages come from, and where replies are collected."""
    probe: fields.Verbatim | None = None
    """A datagram that it ignores, sent to learn when it has started. Empty unless set."""
    grammar: Text | None = None
    """An ABNF file, relative to the config, or `sip` for the shipped grammar and seeds."""
    start: Text | None = None
    """The grammar's rule for a whole message."""
    seeds: _Texts = ()
    """Files, or folders of files, with one message each. Every campaign starts with them."""
    template: Text | None = None
    """Strategy III's template, relative to the config."""
    retaint: fields.Switch | None = None
    """Whether an argument that has lost its taint gets it back if it occurs in the message."""
    trials: Count | None = None
    """Campaigns of each strategy, in place of the experiment's number."""


class StrategiesSection(Section):
    """What `gamefuzz strategies` measures."""

    use: _Texts = ()
    """Among I.a, I.b, II.a, II.b, III and IV. All six unless set."""
    messages: fields.Messages = experiment.StrategySettings.messages
    """Messages in one campaign."""
    max_moves: fields.Moves = experiment.StrategySettings.max_moves
    """The longest message to a game, in moves."""
    max_bytes: fields.Bytes = experiment.StrategySettings.max_bytes
    """The longest message to a program."""
    mix: dict[str, fields.Weight] | None = None
    """A mix to play besides the equilibria, such as {II.b: 0.1, III: 0.9}."""


class VariantSection(OptionsSection):
    """A variant with its own label and settings."""

    use: VariantName
    """The variant, as `gamefuzz list` names it."""
    label: Name | None = None
    """Its name in results and figures."""
    mutator: Text | None = None
    """A C or C++ file that defines `LLVMFuzzerCustomMutator`, relative to the config."""
    decoder: Text | None = None
    """A C or C++ file that defines the functions of gamefuzz_decoder.h, relative to the config."""
    corpus: Text | None = None
    """A folder of inputs to start from, relative to the config."""
    checks: _Texts = ()
    """Its own checks, in place of the experiment's: their names, or `all` or `none`."""
    differences: DifferencesSection | None = None
    trials: Count | None = None
    """Trials at each depth, in place of any game's number."""

    @classmethod
    def expand(cls, value: object) -> object:
        return value if isinstance(value, dict) else {"use": value}


def _by_name(kind: str, example: str, value: object) -> object:
    """A list of names, or one name, stands for entries without keys."""
    if not value:
        raise ValueError(f"is empty; name a {kind}, such as `{example}`")
    if isinstance(value, dict):
        return value
    names = value if isinstance(value, list) else [value]
    if not all(isinstance(name, str) for name in names):
        keys = example.partition(" ")[2]
        raise ValueError(f"write each {kind} as `NAME: {keys}`, with no dash before it")
    if len({fold(str(name)) for name in names}) < len(names):
        raise ValueError(f"names a {kind} twice; keep one")
    return dict.fromkeys(names)


_Games = Annotated[
    dict[str, GameSection],
    BeforeValidator(
        partial(_by_name, "game", "blackjack: {depths: [1, 2]}"),
        json_schema_input_type=dict[str, GameSection | None] | list[Text] | Text,
    ),
]
_Programs = Annotated[
    dict[str, ProgramSection],
    BeforeValidator(
        partial(_by_name, "program", "linphone: {trials: 3}"),
        json_schema_input_type=dict[str, ProgramSection | None] | list[Text] | Text,
    ),
]
_Variant = VariantName | VariantSection
_Variants = Annotated[
    tuple[VariantSection, ...],
    BeforeValidator(as_list, json_schema_input_type=_Variant | list[_Variant]),
]
_Engines = Annotated[
    tuple[fields.EngineName, ...],
    BeforeValidator(as_list, json_schema_input_type=Text | list[Text]),
]


class Config(OptionsSection):
    """A gamefuzz experiment."""

    name: Name | None = None
    """Names the results folder. The file's stem unless set."""
    profile: fields.ProfileName = Profile.AS_DESCRIBED
    """Whether the thesis's variants and games follow its text or its published programs."""
    differences: DifferencesSection | None = None
    cap: fields.Seconds = experiment.DEFAULT_CAP_SECONDS
    """The time limit of one trial: seconds, or with units as in 2m30s."""
    trials: Count = experiment.DEFAULT_TRIALS
    """Trials of each variant at each depth."""
    seed: fields.Seed = experiment.DEFAULT_SEED
    """Each trial's seed derives from this and its own identity."""
    variants: _Variants = ()
    """Unless set, those of the thesis's six that fit each game."""
    engines: _Engines = (experiment.DEFAULT_ENGINE,)
    """The fuzzing engines, as `gamefuzz list` names them."""
    sanitizer: fields.SanitizerName = Sanitizer.NONE
    """Applies to every variant."""
    checks: _Texts = ()
    """Checks for every variant to run, by name or as `all`."""
    bugs: fields.WhichBugs = Bugs.PLANTED
    """Which failures count as found: only a planted bug, or any."""
    until: fields.UntilWhen = Until.FIRST_BUG
    """With `cap`, a trial goes on after a failure, and records each distinct bug."""
    coverage: fields.Switch = False
    """Whether to record how many of the game's own edges each trial covers over time."""
    keep_corpus: fields.Switch = False
    """Whether to store the inputs that each trial kept."""
    hang_limit: fields.Seconds = experiment.DEFAULT_HANG_LIMIT_SECONDS
    """One input that runs longer is a hang."""
    memory_limit: fields.Megabytes = experiment.DEFAULT_MEMORY_LIMIT_MB
    """A target that grows larger is out of memory: megabytes, or as in 2GB."""
    give_up_after: Count | None = None
    """Skip a variant's deeper bugs after this many depths in a row with no find."""
    give_up_trials: Count | None = None
    """Skip a depth's other trials if its first this many find nothing."""
    strategies: StrategiesSection | None = None
    games: _Games = Field(default_factory=dict)
    """The games by name."""
    programs: _Programs = Field(default_factory=dict)
    """The programs by name, for `gamefuzz strategies`."""

    @model_validator(mode="after")
    def _has_a_target(self) -> Self:
        if not (self.games or self.programs):
            raise ValueError("needs the key `games`, or for `gamefuzz strategies`, `programs`")
        return self

    @classmethod
    def expand(cls, value: object) -> object:
        """Keys that start with `x-` are only there to hold anchors."""
        if not isinstance(value, dict):
            return super().expand(value)
        return {key: item for key, item in value.items() if not key.startswith(ANCHOR_PREFIX)}
