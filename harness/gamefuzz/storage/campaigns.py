"""Reads and writes a strategies folder, which holds a manifest and a journal of campaigns."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pydantic import Field, FiniteFloat, TypeAdapter

from gamefuzz.errors import InputError
from gamefuzz.files import replace_file
from gamefuzz.model.findings import FindingKind
from gamefuzz.storage.folder import has_manifest, lock_folder
from gamefuzz.storage.journal import Journal
from gamefuzz.storage.manifest import Machine
from gamefuzz.storage.versioned import Stored, decode_model, encode_model

FORMAT = 2
"""Format 1 had no programs."""
MANIFEST = "strategies.json"
JOURNAL = "campaigns.jsonl"

Phases = tuple[dict[str, float], ...]


class CampaignKey(NamedTuple):
    game: str
    """The name of a game or a program."""
    depth: int
    """A program has only depth 1."""
    player: str
    """A strategy, or the name of a mix."""
    trial: int


class StoredBug(Stored):
    kind: FindingKind
    message: str
    first_message: int
    messages: int
    """How many messages ended in it."""
    finding: str
    """The first of those, as a path within the folder."""


class StoredReach(Stored):
    """How far a campaign's messages got into a program."""

    followed: tuple[float, ...]
    """The share of each message that taint could follow."""
    answered: int
    cut_short: int
    """How many messages caused more calls than the tracer could record."""


class CampaignRow(Stored):
    game: str
    depth: int
    player: str
    trial: int
    seed: int
    phases: Phases
    played: tuple[dict[str, int], ...]
    seconds: float
    bugs: tuple[StoredBug, ...]
    entropy: tuple[FiniteFloat, ...] = Field(min_length=2)
    """This and `power` have one score for each message."""
    power: tuple[FiniteFloat, ...] = Field(min_length=2)
    reach: StoredReach | None = None

    @property
    def key(self) -> CampaignKey:
        return CampaignKey(self.game, self.depth, self.player, self.trial)


_ROW = TypeAdapter(CampaignRow)


class Settings(Stored):
    """Campaigns can be compared only if these are equal."""

    seed: int
    messages: int
    max_moves: int
    hang_limit: float
    memory_limit: int


class MeasuredProgram(Stored):
    package: str | None
    """The Debian package, if the program is a shipped one."""
    version: str
    retaint: bool
    seeds: int
    """How many of a campaign's first messages are seeds."""
    max_bytes: int


class MeasuredGame(Stored):
    """A game, or with `program` a program."""

    depths: tuple[int, ...]
    """Empty if the game has left the config."""
    trials: int
    target: str
    """A digest of the game, its probed driver and the tracer. A program's covers its files,
    grammar and seeds too."""
    template: dict[str, tuple[str, ...]]
    has_template: bool
    program: MeasuredProgram | None = None


class StrategiesManifest(Stored):
    format: int = FORMAT
    gamefuzz: str
    started: datetime
    name: str
    settings: Settings
    games: dict[str, MeasuredGame]
    strategies: tuple[str, ...]
    mixes: dict[str, Phases] = Field(default_factory=dict)
    """Known once every pure strategy has been measured."""
    toolchain: dict[str, str]
    machine: Machine

    @property
    def players(self) -> dict[str, Phases]:
        return {name: ({name: 1.0},) for name in self.strategies} | self.mixes

    def planned(self) -> Iterator[CampaignKey]:
        """Yields the campaigns trial by trial, so that an interrupted run has some of each."""
        players = self.players
        for trial in range(1, max((game.trials for game in self.games.values()), default=0) + 1):
            for name, game in self.games.items():
                for depth in game.depths if trial <= game.trials else ():
                    yield from (CampaignKey(name, depth, player, trial) for player in players)


@dataclass(frozen=True)
class DistinctBug:
    game: str
    kind: FindingKind
    message: str
    campaigns: tuple[CampaignKey, ...]
    """Those that met it."""
    finding: str
    """The shortest name among their findings."""


@dataclass(frozen=True)
class Campaigns:
    manifest: StrategiesManifest
    rows: dict[CampaignKey, CampaignRow]
    """The stored campaigns that the manifest plans, in its order."""

    @classmethod
    def of(cls, manifest: StrategiesManifest, rows: list[CampaignRow]) -> "Campaigns":
        """More trials can move an equilibrium. A campaign that played the old one is left out."""
        players = manifest.players
        current = {row.key: row for row in rows if row.phases == players.get(row.player)}
        return cls(manifest, {key: current[key] for key in manifest.planned() if key in current})

    @property
    def pending(self) -> list[CampaignKey]:
        return [key for key in self.manifest.planned() if key not in self.rows]

    @property
    def targets(self) -> list[tuple[str, int]]:
        return [
            (name, depth) for name, game in self.manifest.games.items() for depth in game.depths
        ]

    @property
    def distinct_bugs(self) -> list[DistinctBug]:
        files: dict[tuple[str, FindingKind, str], dict[CampaignKey, str]] = {}
        for key, row in self.rows.items():
            for bug in row.bugs:
                files.setdefault((row.game, bug.kind, bug.message), {})[key] = bug.finding
        return [
            DistinctBug(*bug, tuple(met), min(met.values(), key=lambda it: (len(it), it)))
            for bug, met in files.items()
        ]

    def trials(self, target: tuple[str, int], player: str) -> list[CampaignRow]:
        numbers = range(1, self.manifest.games[target[0]].trials + 1)
        keys = (CampaignKey(*target, player, number) for number in numbers)
        return [self.rows[key] for key in keys if key in self.rows]


def holds_campaigns(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def read_manifest(folder: Path) -> StrategiesManifest:
    path = folder / MANIFEST
    return decode_model(StrategiesManifest, path.read_bytes(), newest=FORMAT, name=str(path))


def load_campaigns(folder: str | os.PathLike[str]) -> Campaigns:
    """Reads a strategies folder, finished or not, without changing it."""
    manifest = read_manifest(Path(folder))
    return Campaigns.of(manifest, _read_rows(_journal(Path(folder))))


def _journal(folder: Path) -> Journal[CampaignRow]:
    return Journal(folder / JOURNAL, _ROW, "`gamefuzz strategies` will run its campaign again")


def _read_rows(journal: Journal[CampaignRow]) -> list[CampaignRow]:
    """A campaign is stored again when its mix has changed, but always with the same seed."""
    rows, seeds = [], dict[CampaignKey, int]()
    for line, row in journal.read():
        if seeds.setdefault(row.key, row.seed) != row.seed:
            raise journal.damaged(line, "an earlier row has this campaign with another seed")
        rows.append(row)
    return rows


def check_campaigns_folder(folder: Path) -> bool:
    """Returns False for a missing or empty folder, and refuses one that holds anything else."""
    if holds := has_manifest(folder, MANIFEST, "strategies", others="[!.]*"):
        read_manifest(folder)  # Another program may write a file of that name.
    return holds


@dataclass
class CampaignWriter:
    """Adds to a strategies folder that `open_campaigns` has locked."""

    folder: Path
    manifest: StrategiesManifest
    moved_to: Path | None
    _journal: Journal[CampaignRow]
    _rows: list[CampaignRow]

    @property
    def campaigns(self) -> Campaigns:
        return Campaigns.of(self.manifest, self._rows)

    def set_mixes(self, mixes: Mapping[str, Phases]) -> None:
        self.manifest = self.manifest.model_copy(update={"mixes": dict(mixes)})
        replace_file(self.folder / MANIFEST, encode_model(self.manifest))

    def append(self, row: CampaignRow) -> None:
        self._journal.append(row)
        self._rows.append(row)


@contextmanager
def open_campaigns(
    folder: Path, manifest: StrategiesManifest, *, fresh: bool
) -> Iterator[CampaignWriter]:
    """Locks the folder for one run. A refusal to resume leaves its campaigns as they were."""
    with lock_folder(folder, fresh=fresh, holds=check_campaigns_folder) as moved_to:
        journal = _journal(folder)
        if rows := _read_rows(journal):
            manifest = _resumed(folder, manifest, {row.game for row in rows})
        replace_file(folder / MANIFEST, encode_model(manifest))
        with journal.appending():
            yield CampaignWriter(folder, manifest, moved_to, journal, rows)


def _resumed(folder: Path, new: StrategiesManifest, measured: set[str]) -> StrategiesManifest:
    """Games, programs, depths, trials and strategies may come and go. Nothing else may change."""
    old = read_manifest(folder)
    changes = [
        f"{key} was {value} and is now {getattr(new.settings, key)}"
        for key, value in old.settings
        if value != getattr(new.settings, key)
    ]
    games = dict(new.games)
    for name, game in old.games.items():
        if name not in measured:
            continue
        now = games.setdefault(name, game.model_copy(update={"depths": ()}))
        if now.target != game.target:
            parts = "keys, files, grammar, seeds, max_bytes" if game.program else "driver"
            changes.append(f"{name}, its {parts} or the tracer has changed")
        if now.template != game.template:
            changes.append(f"the template of {name} has changed")
    if changes:
        raise InputError(
            f"the campaigns in {folder} could not be compared with new ones: {'; '.join(changes)}. "
            "Use --fresh to move them aside, or another folder with --out"
        )
    return new.model_copy(update={"games": games, "started": old.started})
