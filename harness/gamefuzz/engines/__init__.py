"""The fuzzing engines: what each adds to a target, which options it takes and how it is started.

An engine only supplies inputs. The cap, the limits and the outcome belong to the runtime and the
supervisor, so they mean the same under every engine.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gamefuzz.build.recipe import Command, Recipe
from gamefuzz.model.variants import OptionValue, UserFiles

MAX_SEED = 2**31 - 1
DEFAULT_MAX_LEN = 4096
_SEEDS = "seeds"
_OPTION_FILES = "options"


@dataclass(frozen=True)
class Option:
    """One option that a config may give an engine."""

    kind: type[int | bool | str | Path] = int
    """A `bool` reaches the engine as 0 or 1, and a `Path` as the name of a copy of that file."""
    low: int = 0
    high: int = 2**31 - 1
    choices: tuple[str, ...] = ()
    """If there are any, text must be one of them."""
    refusal: str | None = None
    """Why the option cannot be set, if it would take the measurement out of gamefuzz's hands."""


@dataclass(frozen=True)
class Search:
    """What an engine is asked to do in one run."""

    seed: int
    """From 1 to MAX_SEED. libFuzzer reads 0 as "random"."""
    settings: Mapping[str, OptionValue] = field(default_factory=dict)
    """The engine's own options, and `max_len`, which every engine obeys."""
    corpus: Path | None = None
    """For libFuzzer, a folder of inputs to start from and add to. A benchmark has none."""
    verbose: bool = False
    """Whether the engine logs its progress, which costs the target time."""
    seeds: UserFiles | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.seed <= MAX_SEED:
            raise ValueError(f"an engine's seed must be from 1 to {MAX_SEED}, not {self.seed}")

    @property
    def max_len(self) -> int:
        """The most bytes that an input may have."""
        return int(self.options.get("max_len") or DEFAULT_MAX_LEN)

    @property
    def options(self) -> dict[str, int | str]:
        """The settings in the order of their names, with a relative path in place of each file."""
        return {
            name: f"{_OPTION_FILES}/{name}" if isinstance(value, UserFiles) else value
            for name, value in sorted(self.settings.items())
        }

    @property
    def seed_files(self) -> list[str]:
        """The relative paths of the inputs to start from. They are all in the folder `seeds`."""
        count = len(self.seeds.files) if self.seeds else 0
        return [f"{_SEEDS}/{number:06}" for number in range(count)]

    def write_files(self, folder: Path) -> None:
        """Puts the seeds and the options' files where the relative paths lead from this folder."""
        files = (
            dict(zip(self.seed_files, dict(self.seeds.files).values(), strict=True))
            if self.seeds
            else {}
        )
        for name, value in self.settings.items():
            if isinstance(value, UserFiles):
                files[f"{_OPTION_FILES}/{name}"] = value.files[0][1]
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)


@dataclass(frozen=True)
class Launch:
    """A command line, which is run in the trial's own working folder."""

    command: Command
    environment: Mapping[str, str] = field(default_factory=dict)
    """Variables to add to the runtime's own. Nothing else is inherited."""


@dataclass(frozen=True)
class Engine:
    """A program that calls a target's `LLVMFuzzerInitialize`, and then `LLVMFuzzerTestOneInput`."""

    name: str
    summary: str
    flags: Callable[[Search], Command]
    """Gives what trials with the same settings share, with no seed. The manifest records it."""
    launch: Callable[[str, Search, Path], Launch]
    """Is given the binary as a path within a working folder, the search, and that folder."""
    objects: tuple[Recipe, ...] = ()
    """Every output of these is linked into the target."""
    link_flags: Command = ()
    options: Mapping[str, Option] = field(default_factory=dict, hash=False)
    """What a config may set under the engine's name."""
    aliases: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Other spellings of options, each with the name that it stands for."""
    repeatable: bool = True
    """Whether a seed fixes the course of a trial, and so the exec count of a find."""
    runs_mutator: bool = False
    """Whether it calls a variant's `LLVMFuzzerCustomMutator`."""
    reads_seeds: bool = False
    """Whether it starts from `Search.seed_files`."""
