"""Describes manifest.json, which holds all that a rerun needs to know and no absolute path."""

import hashlib
import operator
from datetime import datetime
from pathlib import Path

from pydantic import Field

from gamefuzz.errors import InputError
from gamefuzz.model.brief import brief
from gamefuzz.model.games import Framework
from gamefuzz.model.goals import Bugs, Goal, Until
from gamefuzz.model.profiles import (
    Difference,
    Profile,
    Switches,
    describe_switches,
    switches_between,
)
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.storage.versioned import Stored, decode_model
from gamefuzz.variants import VARIANTS

FORMAT = 2
"""The newest format. An experiment is stored in the oldest one that can describe it."""
MANIFEST = "manifest.json"
_SHORT_HASH = 10


class StoredSource(Stored):
    """One implementation of a game. Its files are copied to sources/GAME/FRAMEWORK/."""

    main: str | None = None
    """The file to compile. None for one of OpenSpiel's own games."""
    files: dict[str, str] = Field(default_factory=dict)
    """SHA-256 by relative path."""
    entry: str | None = None
    spec: str | None = None
    bug: str | None = Field(default=None, exclude_if=operator.not_)
    """The name of the real bug that is put back into the game. Its file is the only one."""
    dropped: bool = False

    @property
    def bug_file(self) -> str | None:
        return next(iter(self.files), None) if self.bug else None


class StoredGame(Stored):
    depths: tuple[int, ...]
    trials: int
    sources: dict[Framework, StoredSource] = Field(default_factory=dict)
    dropped: bool = False
    """No longer in the config, and kept because it has rows."""


class StoredPart(Stored):
    """A user's mutator, decoder, corpus or option file. It is copied to parts/LABEL/ROLE/."""

    main: str
    files: dict[str, str]
    """SHA-256 by relative path, in the order in which they were read."""


class StoredVariant(Stored):
    variant: str
    """The name of the variant that the label stands for."""
    framework: Framework
    package: str | None = None
    """The plug-in that the variant is from, as a requirement."""
    libfuzzer: dict[str, int | str] = Field(default_factory=dict)
    """The settings that its trials ran with. What is absent was left at libFuzzer's default."""
    options: dict[str, dict[str, int | str]] = Field(default_factory=dict)
    """The same for the other engines, by their names."""
    parts: dict[str, StoredPart] = Field(default_factory=dict)
    """By role: `mutator`, `decoder`, `corpus`, or ENGINE.OPTION for the file of an option."""
    checks: tuple[str, ...] = Field(default=(), exclude_if=lambda names: not names)
    """The sorted names of the checks that its targets ran. Without any, the key is left out."""
    differences: tuple[Difference, ...] = ()
    """The differences between the profiles that its targets were built and timed with."""
    switches: dict[Difference, bool] | None = None
    """Those that the entry itself switches. Without this key they follow from `differences`."""
    trials: int | None = None
    dropped: bool = False

    @property
    def engine_options(self) -> dict[str, dict[str, int | str]]:
        """The options of each engine that has any, apart from those that name a file."""
        return {
            name: it for name, it in {"libfuzzer": self.libfuzzer, **self.options}.items() if it
        }

    @property
    def settings(self) -> dict[str, int | str]:
        """All that sets its trials apart from those of another entry of the same variant."""
        settings = dict(self.libfuzzer)
        for engine, options in self.options.items():
            settings |= {f"{engine}.{name}": value for name, value in options.items()}
        for role, part in self.parts.items():
            digest = hashlib.sha256(" ".join(part.files.values()).encode()).hexdigest()[:12]
            name = f"{len(part.files)} files" if role == "corpus" else part.main
            settings[role] = f"{name} ({digest})"
        if self.checks:
            settings["checks"] = ",".join(self.checks)
        return settings

    @property
    def setting_words(self) -> list[str]:
        """The settings for a reader: libFuzzer's as its flags, and the others as `name=value`."""
        return [
            f"{'-' * (name in self.libfuzzer)}{name}={it}" for name, it in self.settings.items()
        ]


class StoredConfig(Stored):
    """The resolved config of the latest run."""

    name: str
    profile: Profile = Profile.AS_DESCRIBED
    differences: tuple[Difference, ...] = ()
    """The profile's differences, as switched for the whole experiment."""
    cap_seconds: float
    seed: int
    sanitizer: Sanitizer
    engines: tuple[str, ...]
    engine_packages: dict[str, str] = Field(default_factory=dict)
    """The plug-in, as a requirement, of each outside engine that has rows or options here."""
    hang_limit_seconds: float
    memory_limit_mb: int
    give_up_after: int | None = None
    give_up_trials: int | None = None
    bugs: Bugs = Field(default=Bugs.PLANTED, exclude_if=lambda it: it is Bugs.PLANTED)
    until: Until = Field(default=Until.FIRST_BUG, exclude_if=lambda it: it is Until.FIRST_BUG)
    coverage: bool = Field(default=False, exclude_if=operator.not_)
    keep_corpus: bool = Field(default=False, exclude_if=operator.not_)
    games: dict[str, StoredGame]
    variants: dict[str, StoredVariant]
    """By label, in the config's order."""

    @property
    def goal(self) -> Goal:
        return Goal(self.bugs, self.until, self.coverage, self.keep_corpus)

    @property
    def records_bugs(self) -> bool:
        """Whether the experiment has a table of bugs."""
        sources = (source for game in self.games.values() for source in game.sources.values())
        return self.goal.tells_bugs_apart or any(source.bug for source in sources)

    @property
    def format(self) -> int:
        """A release that reads only format 1 would take any find for that of a planted bug."""
        return 2 if self.records_bugs or self.goal != Goal() else 1

    @property
    def packages(self) -> list[str]:
        """The plug-ins, as requirements, that its variants and engines are from."""
        of_variants = (entry.package for entry in self.variants.values() if entry.package)
        return sorted({*of_variants, *self.engine_packages.values()})

    @property
    def switches(self) -> Switches:
        """Where the whole experiment departs from its profile."""
        return switches_between(self.profile.differences, self.differences)

    def switches_of(self, label: str) -> Switches:
        """Says where one label departs from the rest of the experiment."""
        entry = self.variants[label]
        if entry.switches is not None or entry.variant not in VARIANTS:
            return tuple((entry.switches or {}).items())
        inherited = VARIANTS[entry.variant].with_differences(frozenset(self.differences))
        return switches_between(inherited.differences, entry.differences)

    @property
    def profile_text(self) -> str:
        """The profile's name, followed by any difference that is switched against it."""
        return ", ".join([self.profile, *describe_switches(self.switches)])

    @property
    def planned(self) -> dict[tuple[str, str, str, int], int]:
        """How many trials the config plans, by game, label, engine and depth."""
        return {
            (name, label, engine, depth): variant.trials or game.trials
            for name, game in self.games.items()
            for label, variant in self.variants.items()
            if (source := game.sources.get(variant.framework))
            and not (source.dropped or variant.dropped)
            for engine in self.engines
            for depth in game.depths
        }

    @property
    def trial_count(self) -> int:
        return sum(self.planned.values())


class StoredTarget(Stored):
    """The binary behind the rows of one game, label and engine."""

    game: str
    variant: str
    """The label."""
    engine: str
    sha256: str
    revision: int = 1
    """The variant's revision. Under another one, the same input or seed plays other moves."""
    commands: tuple[str, ...] = ()
    """How it was built, with placeholders in place of paths."""
    engine_flags: tuple[str, ...] = ()
    """The flags that all of its trials share."""
    driver: dict[str, str] = Field(default_factory=dict)
    """SHA-256 by file name. The files are copied to drivers/GAME/LABEL/."""

    @property
    def key(self) -> tuple[str, str, str]:
        return self.game, self.variant, self.engine


class Machine(Stored):
    cpu: str
    cores: int
    memory_mb: int
    system: str
    python: str


class Commit(Stored):
    """What was checked out in one of the user's git repositories."""

    holds: str
    """The first thing in it, which tells it from the others: `config`, a game or a label."""
    hash: str = Field(pattern=r"^[0-9a-f]+$")
    parents: tuple[str, ...] = ()
    subject: str = ""
    dirty: bool = False
    """Whether a tracked file had been edited, or a file of the experiment was not tracked."""
    url: str | None = Field(default=None, pattern=r"^https://[\w./-]+$")
    """The repository's page, if it is on a public host."""

    @property
    def short(self) -> str:
        return self.hash[:_SHORT_HASH]

    def __str__(self) -> str:
        return f"{self.short}-dirty" if self.dirty else self.short


class Resumption(Stored):
    """A later run that added rows."""

    started: datetime
    gamefuzz: str
    machine: Machine
    commits: tuple[Commit, ...] = Field(default=(), exclude_if=operator.not_)


@brief
class Manifest(Stored):
    format: int = 1
    gamefuzz: str
    """The version that started the experiment."""
    started: datetime
    config: StoredConfig
    toolchain: dict[str, str]
    """`builder`, the versions of `clang`, `rlc` and `open_spiel`, and a container's `image`."""
    machine: Machine
    commits: tuple[Commit, ...] = Field(default=(), exclude_if=operator.not_)
    """One for each repository that held a file of the experiment when it was started."""
    warnings: tuple[str, ...] = ()
    """What may have disturbed the timings: load, swap, frequency scaling, unequal CPUs."""
    resumptions: tuple[Resumption, ...] = ()
    targets: tuple[StoredTarget, ...] = ()


def load_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        cause = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise InputError(
            f"{folder} is not a results folder: {cause}; "
            "name the folder that `gamefuzz run` wrote, such as results/quick"
        )
    return decode_model(Manifest, path.read_bytes(), newest=FORMAT, name=str(path))
