"""Copies a results folder so that it is fit to publish, and needs nothing outside itself.

Only what the manifest and the rows name is copied. Logs stay behind, hosts are numbered, and
folders and the user's name are taken out of messages.
"""

import getpass
import hashlib
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from gamefuzz.errors import InputError
from gamefuzz.files import scratch_folder
from gamefuzz.storage.findings import INPUT_SUFFIX, SourceLink, read_stored_finding
from gamefuzz.storage.journal import JOURNAL, encode_row, read_rows
from gamefuzz.storage.manifest import MANIFEST, Commit, Manifest, load_manifest
from gamefuzz.storage.rows import Outcome, TrialRow
from gamefuzz.storage.snapshot import as_hashed, driver_folder, part_folder, source_folder
from gamefuzz.storage.table import encode_table, layouts
from gamefuzz.storage.versioned import encode_model
from gamefuzz.workflows.bundles.layout import inside
from gamefuzz.workflows.bundles.unpack import unpack

PACKED = {"findings": "findings.tar.gz", "drivers": "drivers.tar.gz"}
"""A results folder may keep these folders as archives, to take less room in a repository."""

_FOLDERS = re.compile(r"""(?<![\w.})/-])/(?:[^\s/:'"]+(?: [^\s/:'"]+){0,3}/)+""")


class _Scrubber:
    def __init__(self, hosts: Iterable[str | None]) -> None:
        names = sorted(set(filter(None, hosts)))
        self.hosts = {name: f"host-{number}" for number, name in enumerate(names, start=1)}
        self._words = dict(self.hosts)
        with suppress(KeyError, OSError):  # A container's user may have no name.
            self._words.setdefault(getpass.getuser(), "user")
        # Everyone's name, and a word that games use.
        self._words.pop("root", None)
        words = "|".join(map(re.escape, sorted(self._words, key=len, reverse=True)))
        self._private = re.compile(rf"\b(?:{words or '(?!)'})\b")

    def __call__(self, text: str) -> str:
        return self._private.sub(lambda word: self._words[word[0]], _FOLDERS.sub("", text))


def export_results(folder: Path, out: Path) -> Manifest:
    load_manifest(folder)
    stored = read_rows(folder)
    manifest = load_manifest(folder)  # Again, since a run may have added to both meanwhile.
    if not any(row.outcome.is_measured for row in stored.values()):
        raise InputError(f"{folder} has no finished trial to bundle; `gamefuzz run` adds them")
    scrub = _Scrubber(row.host for row in stored.values())
    rows = {key: _public_row(stored[key], scrub) for key in sorted(stored)}
    _write(out, MANIFEST, encode_model(_public_manifest(manifest, scrub)))
    _write(out, JOURNAL, b"".join(map(encode_row, rows.values())))
    for layout in layouts(manifest.config):
        _write(out, layout.file, encode_table(rows, layout))
    for name, game in manifest.config.games.items():
        for framework, source in game.sources.items():
            _copy_checked(folder, out, source_folder(name, framework), source.files)
    for label, entry in manifest.config.variants.items():
        for role, part in entry.parts.items():
            _copy_checked(folder, out, part_folder(label, role), part.files)
    with _unpacked(folder, "drivers") as unpacked:
        for target in manifest.targets:
            driver = driver_folder(target.game, target.variant)
            is_packed = inside(unpacked, driver).exists() and not inside(folder, driver).exists()
            _copy_checked(unpacked if is_packed else folder, out, driver, target.driver)
    with _unpacked(folder, "findings") as unpacked:
        for finding in (path for row in rows.values() for path in row.findings):
            is_packed = inside(unpacked, finding).exists() and not inside(folder, finding).exists()
            _copy_finding(unpacked if is_packed else folder, out, finding, manifest, scrub)
    return manifest


@contextmanager
def _unpacked(folder: Path, name: str) -> Iterator[Path]:
    """Yields a scratch folder with the contents of one of the archives, if that is there."""
    with scratch_folder() as into:
        if (path := folder / PACKED[name]).is_file():
            try:
                with path.open("rb") as archive:
                    unpack(archive, into)
            except InputError as error:
                raise InputError(f"cannot read {path}: {error}") from None
        yield into


def _write(out: Path, relative: str, content: bytes) -> None:
    path = inside(out, relative)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def _read(folder: Path, relative: str) -> bytes:
    path = inside(folder, relative)
    if not path.is_file():
        raise InputError(f"{path} is missing, and a bundle must be whole; put it back")
    return path.read_bytes()


def _public_row(row: TrialRow, scrub: _Scrubber) -> TrialRow:
    # An error's message is about this machine, in the words of any tool.
    detail = scrub(row.detail) if row.detail and row.outcome is not Outcome.ERROR else None
    return replace(row, host=scrub.hosts.get(row.host or ""), detail=detail)


def _public_manifest(manifest: Manifest, scrub: _Scrubber) -> Manifest:
    targets = tuple(
        target.model_copy(
            update={"commands": tuple(map(_without_folders, target.commands))},
        )
        for target in manifest.targets
    )
    warnings = tuple(map(scrub, manifest.warnings))
    public = {
        "warnings": warnings,
        "targets": targets,
        "commits": _public_commits(manifest.commits),
        "resumptions": tuple(
            it.model_copy(update={"commits": _public_commits(it.commits)})
            for it in manifest.resumptions
        ),
    }
    return manifest.model_copy(update=public)


def _public_commits(commits: Iterable[Commit]) -> tuple[Commit, ...]:
    """The repository may be private, so its name and its messages stay behind."""
    return tuple(it.model_copy(update={"subject": "", "url": None}) for it in commits)


def _without_folders(command: str) -> str:
    return re.sub(r"(?<!\S)/\S*/", "", command)


def _copy_checked(folder: Path, out: Path, relative: str, hashes: Mapping[str, str]) -> None:
    files = {name: _read(folder, f"{relative}/{name}") for name in hashes}
    for name, content in as_hashed(files, hashes).items():
        if hashlib.sha256(content).hexdigest() != hashes[name]:
            raise InputError(
                f"{folder / relative / name} is not the file that the trials ran with; "
                "undo the edit, or run the experiment's command again to restore it"
            )
        _write(out, f"{relative}/{name}", content)


def _copy_finding(
    folder: Path, out: Path, relative: str, manifest: Manifest, scrub: _Scrubber
) -> None:
    """Copies a finding, and points the copy at the bundled source in place of the user's."""
    input_file = posixpath.splitext(relative)[0] + INPUT_SUFFIX
    _write(out, input_file, _read(folder, input_file))
    finding = read_stored_finding(inside(folder, relative))
    game = manifest.config.games.get(finding.game)
    if game is None or finding.framework not in game.sources:
        raise InputError(f"{folder / relative} is of a game that the manifest does not describe")
    source = game.sources[finding.framework]
    copies = f"/{source_folder(finding.game, finding.framework)}"
    path, bug = (
        name and posixpath.relpath(f"{copies}/{name}", posixpath.dirname(f"/{relative}"))
        for name in (source.main, source.bug_file)
    )
    changes = {
        "source": SourceLink(path=path, entry=source.entry, spec=source.spec, bug=bug),
        "message": scrub(finding.message),
        "location": finding.location and scrub(finding.location),
    }
    _write(out, relative, encode_model(finding.model_copy(update=changes)))
