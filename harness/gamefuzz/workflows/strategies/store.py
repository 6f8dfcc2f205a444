"""Writes a strategies folder so that a run can stop at any moment, and resume."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from gamefuzz.errors import InputError
from gamefuzz.files import PARTIAL_SUFFIX, replace_file
from gamefuzz.storage import campaigns as stored
from gamefuzz.storage.campaigns import CampaignRow, Campaigns, Phases, StrategiesManifest
from gamefuzz.storage.folder import hold_folder
from gamefuzz.storage.versioned import encode_model


def holds_own(folder: Path) -> bool:
    """False for a missing or empty folder. Refuses one that holds anything else."""
    if stored.holds_campaigns(folder):
        stored.read_manifest(folder)  # Another program may write a file of that name.
        return True
    if folder.is_file():
        raise InputError(f"{folder} is a file; give --out a new or empty folder")
    names = {path.name for path in folder.glob("[!.]*")}
    if others := names - {stored.MANIFEST + PARTIAL_SUFFIX, "lost+found"}:
        raise InputError(
            f"{folder} is not a strategies folder, and holds other files (such as {min(others)}); "
            "give --out a new or empty folder"
        )
    return False


class Store:
    def __init__(self, folder: Path, manifest: StrategiesManifest, moved_to: Path | None) -> None:
        self.folder, self.moved_to = folder, moved_to
        self._journal = folder / stored.JOURNAL
        self._rows, whole = stored.scan_campaigns(folder)
        if self._rows:
            manifest = _resumed(folder, stored.read_manifest(folder), manifest, self._rows)
        self._write(manifest)
        with self._journal.open("ab") as file:
            file.truncate(len(whole))
            file.write(b"" if whole[-1:] in (b"", b"\n") else b"\n")

    def _write(self, manifest: StrategiesManifest) -> None:
        replace_file(self.folder / stored.MANIFEST, encode_model(manifest))
        self.manifest = manifest

    @property
    def campaigns(self) -> Campaigns:
        return Campaigns.of(self.manifest, self._rows)

    def set_mixes(self, mixes: Mapping[str, Phases]) -> None:
        self._write(self.manifest.model_copy(update={"mixes": dict(mixes)}))

    def append(self, row: CampaignRow) -> None:
        """A failed write leaves a torn end, which the next run removes."""
        try:
            with self._journal.open("ab") as file:
                file.write(f"{row.model_dump_json()}\n".encode())
                file.flush()
                os.fdatasync(file.fileno())
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(self._journal)) from error
        self._rows.append(row)


@contextmanager
def open_store(folder: Path, manifest: StrategiesManifest, *, fresh: bool) -> Iterator[Store]:
    with hold_folder(folder, fresh=fresh, holds=holds_own) as moved_to:
        yield Store(folder, manifest, moved_to)


def _resumed(
    folder: Path, old: StrategiesManifest, new: StrategiesManifest, rows: list[CampaignRow]
) -> StrategiesManifest:
    """Games, depths, trials and strategies may come and go. Nothing else may change."""
    changes = [
        f"{key} was {value} and is now {getattr(new.settings, key)}"
        for key, value in old.settings
        if value != getattr(new.settings, key)
    ]
    measured = {row.game for row in rows}
    games = dict(new.games)
    for name, game in old.games.items():
        if name not in measured:
            continue
        now = games.setdefault(name, game.model_copy(update={"depths": ()}))
        if now.target != game.target:
            changes.append(f"{name}, its driver or the tracer has changed")
        if now.template != game.template:
            changes.append(f"the template of {name} has changed")
    if changes:
        raise InputError(
            f"the campaigns in {folder} could not be compared with new ones: {'; '.join(changes)}. "
            "Use --fresh to move them aside, or another folder with --out"
        )
    return new.model_copy(update={"games": games, "started": old.started})
