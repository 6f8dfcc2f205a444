"""Checks a bundle's sums and config and, on request, its findings and trials."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

from gamefuzz.errors import InputError
from gamefuzz.execution.interrupts import interruptible
from gamefuzz.execution.progress import progress_bar
from gamefuzz.files import scratch_folder
from gamefuzz.model.brief import brief
from gamefuzz.storage.journal import read_rows
from gamefuzz.storage.manifest import Manifest, load_manifest
from gamefuzz.storage.versioned import decode_model
from gamefuzz.workflows.bundles import layout, reproduce
from gamefuzz.workflows.bundles.pack import files_under
from gamefuzz.workflows.bundles.restore import missing_plugins
from gamefuzz.workflows.bundles.runnable import config_mismatch
from gamefuzz.workflows.bundles.seal import seal_is_intact
from gamefuzz.workflows.bundles.unpack import unpack

_SHOWN_MISMATCHES = 20


@brief
@dataclass(frozen=True)
class Verification:
    sha256: str
    """Of the whole file, to compare with the one that its author published."""
    files: int
    mismatches: tuple[str, ...]
    replayed: int = 0
    rerun: int = 0
    notes: tuple[str, ...] = ()

    @property
    def ok(self) -> bool:
        return not self.mismatches

    def __str__(self) -> str:
        lines = [f"SHA-256: {self.sha256}", *(f"Note: {note}" for note in self.notes)]
        lines += (f"Mismatch: {mismatch}" for mismatch in self.mismatches[:_SHOWN_MISMATCHES])
        verdict = "OK" if self.ok else f"FAILED, mismatches: {len(self.mismatches)}"
        counts = f"files checked: {self.files}, findings replayed: {self.replayed}"
        return "\n".join([*lines, f"{verdict} ({counts}, trials repeated: {self.rerun})"])


def verify_bundle(
    file: str | os.PathLike[str],
    *,
    replay: bool = False,
    rerun: int = 0,
    builder: str | None = None,
) -> Verification:
    """Checks a bundle's sums and config, and on request replays and repeats its trials.

    `replay` and `rerun` compile and run the bundle's games, and only if its sums are right.

    Raises InputError for an archive that is damaged, unsafe or in a newer format.
    """
    path = Path(file)
    if rerun < 0:
        raise InputError(f"--rerun takes a number of trials, not {rerun}")
    if not path.is_file():
        raise InputError(f"{path} is not a file; name an archive that `gamefuzz bundle` wrote")
    with interruptible(), scratch_folder() as scratch:
        try:
            return _verify(path, scratch, replay, rerun, builder)
        except InputError as error:
            cause = str(error).replace(f"{scratch}/", "")
            raise InputError(f"cannot verify {path}: {cause}") from None


def _verify(
    path: Path, scratch: Path, replay: bool, rerun: int, builder: str | None
) -> Verification:
    with path.open("rb") as archive:
        top = unpack(archive, scratch)
        is_sealed = seal_is_intact(archive)
    if not (top / layout.INDEX).is_file():
        raise InputError(f"it is damaged or is not a bundle: it has no {layout.INDEX}")
    content = (top / layout.INDEX).read_bytes()
    decode_model(layout.Index, content, newest=layout.FORMAT, name="the bundle")
    sha256, files = layout.file_hash(path), len(files_under(top))
    mismatches = list(layout.check_sums(top))
    if not is_sealed:
        mismatches.append("the archive was changed or packed again after it was made")
    if mismatches:
        return Verification(sha256, files, tuple(mismatches))

    results = top / layout.RESULTS
    manifest, rows = load_manifest(results), read_rows(results).values()
    notes = []
    if missing := missing_plugins(manifest.config):
        need = f"install its plug-ins beside gamefuzz: {', '.join(missing)}"
        if replay or rerun:
            raise InputError(f"to rebuild its targets, {need}")
        notes.append(f"its {layout.CONFIG} was not checked; for that, and to run it again, {need}")
    elif problem := config_mismatch(top, manifest.config, may_run_its_code=bool(replay or rerun)):
        return Verification(sha256, files, (problem,))
    findings = [(row, path) for row in rows for path in row.findings] if replay else []
    replays = [finding for finding in findings if reproduce.can_replay(*finding)]
    revised = reproduce.revised_targets(manifest)
    reruns = reproduce.choose_reruns((row for row in rows if row.key[:3] not in revised), rerun)
    if revised and (replay or rerun):
        notes.append(
            f"this release has revised {', '.join(sorted({key[1] for key in revised}))}, whose "
            "findings are replayed from their moves, and whose trials need the bundled wheel"
        )
    if rerun and not reruns:
        need = (
            "--rerun needs a trial that found its bug, or has coverage, under a repeatable engine"
        )
        raise InputError("; ".join([need, *notes]))
    if left_out := len(findings) - len(replays):
        notes.append(f"out-of-memory findings are not replayed, and there are {left_out}")
    if len(reruns) < rerun:
        notes.append(f"fewer than {rerun} trials found their bug under a repeatable engine")
    if replays or reruns:
        needed = [row for row, _ in replays] + reruns
        with reproduce.rebuild(results, manifest, needed, builder) as rebuilt:
            notes += _build_notes(manifest, rebuilt)
            mismatches += _check_each(
                "Replays", [partial(reproduce.replay_mismatch, rebuilt, *it) for it in replays]
            )
            mismatches += _check_each(
                "Reruns", [partial(reproduce.rerun_mismatch, rebuilt, it) for it in reruns]
            )
    return Verification(sha256, files, tuple(mismatches), len(replays), len(reruns), tuple(notes))


def _check_each(title: str, checks: Sequence[Callable[[], str | None]]) -> Iterator[str]:
    if not checks:
        return
    with progress_bar(title, len(checks)) as bar:
        for done, check in enumerate(checks, start=1):
            if mismatch := check():
                yield mismatch
            bar.show(done)


def _build_notes(manifest: Manifest, rebuilt: reproduce.Rebuilt) -> Iterator[str]:
    """Says which rebuilt binaries differ, which is no mismatch but may explain one."""
    recorded = {target.key: target.sha256 for target in manifest.targets}
    same = sum(recorded.get(key) == it.target.sha256 for key, (_, it) in rebuilt.targets.items())
    yield f"{same} of {len(rebuilt.targets)} rebuilt binaries are identical to the originals"
    if same < len(rebuilt.targets):
        was = {**manifest.toolchain, "gamefuzz": manifest.gamefuzz}
        now = {**rebuilt.toolchain, "gamefuzz": version("gamefuzz")}
        for tool, original in was.items():
            if tool in now and now[tool] != original:
                yield f"{tool} was {original} and is now {now[tool]}"
