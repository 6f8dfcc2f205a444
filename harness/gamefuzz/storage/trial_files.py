"""Writes the files of one trial: its log, its corpus and its findings.

Each function also removes what an interrupted or failed attempt at the same trial left.
"""

import itertools
import shutil
from collections.abc import Sequence
from pathlib import Path

from gamefuzz.files import replace_file
from gamefuzz.model.findings import Finding
from gamefuzz.storage.findings import INPUT_SUFFIX, save_finding
from gamefuzz.storage.rows import TrialKey

LOG_LIMIT_BYTES = 64 * 1024


def _stem(key: TrialKey) -> str:
    return f"{key.game}/{key.variant}/{key.engine}-d{key.depth}-t{key.trial}"


def save_log(results: Path, key: TrialKey, log: bytes | None) -> None:
    path = results / f"logs/{_stem(key)}.log"
    if log:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, log[-LOG_LIMIT_BYTES:], durable=False)
    else:
        path.unlink(missing_ok=True)


def save_corpus(results: Path, key: TrialKey, corpus: Sequence[bytes]) -> None:
    folder = results / "corpus" / _stem(key)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for number, content in enumerate(corpus, start=1):
        (folder / f"{number:06}").write_bytes(content)


def save_findings(results: Path, key: TrialKey, findings: Sequence[Finding]) -> list[str]:
    """Returns the path of each finding within the results folder."""
    later = (f"findings/{_stem(key)}-{number}.json" for number in itertools.count(2))
    files, saved = itertools.chain([f"findings/{_stem(key)}.json"], later), []
    for finding, file in zip(findings, files, strict=False):
        save_finding(finding, results / file)
        saved.append(file)
    for path in (results / file for file in files):
        stale = [it for it in (path, path.with_suffix(INPUT_SUFFIX)) if it.exists()]
        if not stale:
            break
        for each in stale:
            each.unlink()
    return saved
