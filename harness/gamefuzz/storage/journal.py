"""trials.jsonl, the record: one line a row, only ever appended to.

A row counts once its line is whole. Whatever follows the last whole line is the torn end of an
interrupted write: readers ignore it and the next writer removes it.
"""

import contextlib
import io
import os
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from gamefuzz.errors import InputError
from gamefuzz.files import writing_to
from gamefuzz.storage.rows import Outcome, TrialKey, TrialRow
from gamefuzz.storage.table import TABLE, has_rows
from gamefuzz.storage.versioned import first_problem

JOURNAL = "trials.jsonl"

_ROW = TypeAdapter(TrialRow)


def encode_row(row: TrialRow) -> bytes:
    return _ROW.dump_json(row) + b"\n"


def read_rows(folder: Path) -> dict[TrialKey, TrialRow]:
    """The row that stands for each trial. Changes nothing, so it is safe during a run."""
    return scan_journal(folder)[0]


def scan_journal(folder: Path) -> tuple[dict[TrialKey, TrialRow], int]:
    """The rows, and the length of the file up to the end of the last of them."""
    path = folder / JOURNAL
    rows: dict[TrialKey, TrialRow] = {}
    length = 0
    # The table is looked at first, since a run adds a row to it only after the journal.
    if has_rows(folder) and not (path.exists() and path.stat().st_size):
        raise InputError(
            f"{path} is missing or empty, so {TABLE} is the only copy of the results; put the file "
            "back, or start again with `gamefuzz run --fresh`, which moves the folder aside"
        )
    if not path.exists():
        return rows, length
    with path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            if content := line.removeprefix(b"\xef\xbb\xbf").strip():
                try:
                    row = _ROW.validate_json(content)
                except ValidationError as error:
                    if not line.endswith(b"\n"):
                        break
                    raise _damaged(path, number, first_problem(error)) from None
                if row.seconds is None and row.outcome in (Outcome.FOUND, Outcome.TIMEOUT):
                    raise _damaged(path, number, f"its outcome is {row.outcome}, with no seconds")
                earlier = rows.get(row.key)
                if earlier is None or not earlier.outcome.is_measured:
                    rows[row.key] = row
                elif row != earlier:
                    raise InputError(
                        f"{path}:{number}: a second result for trial {row.trial} of {row.game} "
                        f"under {row.variant} at depth {row.depth}; were two files joined? "
                        "Delete one of the two lines"
                    )
            length += len(line)
    return rows, length


def _damaged(path: Path, line: int, cause: str) -> InputError:
    return InputError(
        f"{path}:{line}: this row is damaged ({cause}); "
        "delete the line, and `gamefuzz run` will run its trial again"
    )


class Journal:
    """Appends to what `scan_journal` found. The caller has held the folder's lock since."""

    def __init__(self, folder: Path, rows: dict[TrialKey, TrialRow], length: int) -> None:
        self._path = folder / JOURNAL
        self.rows, self._length = rows, length
        self._file = io.FileIO(self._path, "a+")
        self._repair()

    def _repair(self) -> None:
        """Removes a torn end. A whole row that lacks only its line break is kept."""
        if os.fstat(self._file.fileno()).st_size > self._length:
            self._file.truncate(self._length)
        last = os.pread(self._file.fileno(), 1, max(self._length - 1, 0))
        self._separator = b"" if last in (b"", b"\n") else b"\n"

    def append(self, row: TrialRow) -> None:
        """Either the row is in the file afterwards, or the file is as it was."""
        line = self._separator + encode_row(row)
        try:
            written = 0
            with writing_to(self._path):
                while written < len(line):
                    written += self._file.write(line[written:])
                if row.outcome.is_measured:  # The others cost nothing to produce again.
                    os.fdatasync(self._file.fileno())
        except BaseException:
            with contextlib.suppress(OSError):
                self._file.truncate(self._length)
            raise
        self._length += len(line)
        self._separator = b""
        self.rows[row.key] = row

    def close(self) -> None:
        self._file.close()
