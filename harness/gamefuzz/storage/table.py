"""Writes trials.csv, a copy of the journal's rows for pandas, R or a spreadsheet."""

import contextlib
import csv
import io
import re
from collections.abc import Iterable, Mapping
from operator import attrgetter
from pathlib import Path

from gamefuzz.files import replace_file
from gamefuzz.storage.rows import COLUMNS, TrialKey, TrialRow

TABLE = "trials.csv"

_values = attrgetter(*COLUMNS)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_FORMULA_STARTS = ("=", "+", "-", "@")
_ROWS_PER_STALE_ROW = 20


def _inert(text: str) -> str:
    """Puts text on one line, and keeps a spreadsheet from reading it as a formula."""
    text = _CONTROL.sub(" ", text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _encode(records: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [_inert(value) if type(value) is str else value for value in record] for record in records
    )
    return text.getvalue().encode()


def encode_table(rows: Mapping[TrialKey, TrialRow]) -> bytes:
    return _encode([COLUMNS]) + _encode(_values(rows[key]) for key in sorted(rows))


def has_rows(folder: Path) -> bool:
    """Whether the folder has a table with anything below its header."""
    try:
        with (folder / TABLE).open("rb") as file:
            return bool(file.readline() and file.readline().strip())
    except FileNotFoundError:
        return False


class Table:
    """Keeps trials.csv in step with a journal, in time that is linear in the rows.

    A new trial is appended. A row that supersedes another needs the whole file written again,
    which waits until a twentieth of the file is out of date, or until the end of the run.
    """

    def __init__(self, folder: Path, rows: Mapping[TrialKey, TrialRow]) -> None:
        self._path = folder / TABLE
        self._rows = rows
        self._rewrite()

    def _rewrite(self) -> None:
        replace_file(self._path, encode_table(self._rows), durable=False)
        self._stale = 0
        self._changed = False

    def add(self, row: TrialRow, *, supersedes: bool) -> None:
        self._changed = True
        self._stale += supersedes
        if self._stale * _ROWS_PER_STALE_ROW >= len(self._rows) or not self._path.exists():
            self._rewrite()
        elif not supersedes:
            self._append(row)

    def _append(self, row: TrialRow) -> None:
        length = self._path.stat().st_size
        try:
            with self._path.open("ab") as file:
                file.write(_encode([_values(row)]))
        except OSError:
            # Half a line would be read as a row with wrong numbers.
            with contextlib.suppress(OSError), self._path.open("r+b") as file:
                file.truncate(length)
            raise

    def finish(self) -> None:
        if self._changed:
            self._rewrite()
