"""A strategies folder: strategies.json, and campaigns.jsonl with one line a campaign."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pydantic import Field, ValidationError

from gamefuzz.errors import InputError
from gamefuzz.model.findings import FindingKind
from gamefuzz.storage.manifest import Machine
from gamefuzz.storage.versioned import Stored, decode_model, first_problem

FORMAT = 1
MANIFEST = "strategies.json"
JOURNAL = "campaigns.jsonl"

Phases = tuple[dict[str, float], ...]


class CampaignKey(NamedTuple):
    game: str
    depth: int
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
    entropy: tuple[float, ...] = Field(min_length=2)
    """Of each message."""
    power: tuple[float, ...] = Field(min_length=2)

    @property
    def key(self) -> CampaignKey:
        return CampaignKey(self.game, self.depth, self.player, self.trial)


class Settings(Stored):
    """Campaigns can be compared only if these are equal."""

    seed: int
    messages: int
    max_moves: int
    hang_limit: float
    memory_limit: int


class MeasuredGame(Stored):
    depths: tuple[int, ...]
    """Empty if the game has left the config."""
    trials: int
    target: str
    """A digest of the game, its probed driver and the tracer."""
    template: dict[str, tuple[str, ...]]
    has_template: bool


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
        """Trial by trial, so that an interrupted run has some of everything."""
        players = self.players
        for trial in range(1, max((game.trials for game in self.games.values()), default=0) + 1):
            for name, game in self.games.items():
                for depth in game.depths if trial <= game.trials else ():
                    yield from (CampaignKey(name, depth, player, trial) for player in players)


@dataclass(frozen=True)
class Campaigns:
    manifest: StrategiesManifest
    rows: dict[CampaignKey, CampaignRow]
    """Those that the manifest plans, in its order."""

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

    def trials(self, target: tuple[str, int], player: str) -> list[CampaignRow]:
        numbers = range(1, self.manifest.games[target[0]].trials + 1)
        keys = (CampaignKey(*target, player, number) for number in numbers)
        return [self.rows[key] for key in keys if key in self.rows]


def holds_campaigns(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def read_manifest(folder: Path) -> StrategiesManifest:
    path = folder / MANIFEST
    return decode_model(StrategiesManifest, path.read_bytes(), newest=FORMAT, name=str(path))


def scan_campaigns(folder: Path) -> tuple[list[CampaignRow], bytes]:
    """The rows, and the file's content without the torn end of an interrupted write."""
    path = folder / JOURNAL
    lines = path.read_bytes().splitlines(keepends=True) if path.exists() else []
    rows = []
    for number, line in enumerate(lines, start=1):
        if content := line.removeprefix(b"\xef\xbb\xbf").strip():
            try:
                rows.append(CampaignRow.model_validate_json(content))
            except ValidationError as error:
                if not line.endswith(b"\n"):
                    return rows, b"".join(lines[:-1])
                raise InputError(
                    f"{path}:{number}: this row is damaged ({first_problem(error)}); "
                    "delete the line, and `gamefuzz strategies` will run its campaign again"
                ) from None
    return rows, b"".join(lines)


def load_campaigns(folder: str | os.PathLike[str]) -> Campaigns:
    """Reads a strategies folder, finished or not, without changing it."""
    return Campaigns.of(read_manifest(Path(folder)), scan_campaigns(Path(folder))[0])
