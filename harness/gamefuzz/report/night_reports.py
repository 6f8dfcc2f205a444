"""Keeps the report of each run beside the dashboard, and draws each only once."""

import hashlib
from pathlib import Path

from gamefuzz.execution.progress import note
from gamefuzz.report.experiment import write_report
from gamefuzz.report.page import PAGE
from gamefuzz.report.wording import file_stem
from gamefuzz.storage.journal import JOURNAL
from gamefuzz.storage.manifest import MANIFEST

_FINGERPRINT = "results.sha256"
"""This file says which results a report was drawn from."""


def _fingerprint(results: Path) -> bytes:
    files = (path for path in (results / MANIFEST, results / JOURNAL) if path.exists())
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest().encode()


def report_address(name: str, results: Path, dashboard: Path, *, may_draw: bool) -> str | None:
    """Returns where a run's report is, from the dashboard, or None if it has no current one."""
    relative = f"runs/{file_stem(name)}"
    page, mark = dashboard / relative / PAGE, dashboard / relative / _FINGERPRINT
    fingerprint = _fingerprint(results)
    if not (page.is_file() and mark.is_file() and mark.read_bytes() == fingerprint):
        if not may_draw:
            return None
        note(f"Drawing the report of {name}.")
        write_report(results, page.parent)
        mark.write_bytes(fingerprint)
    return f"{relative}/{PAGE}"
