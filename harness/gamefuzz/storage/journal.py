"""A journal is the record of a run: a file with a line of JSON for each row, which only grows.

A row counts once its line is whole. Whatever follows the last whole line is the torn end of an
interrupted write: readers ignore it and the next writer removes it.
"""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from gamefuzz.errors import InputError
from gamefuzz.files import writing_to
from gamefuzz.storage.rows import Outcome, TrialKey, TrialRow
from gamefuzz.storage.table import TABLE, has_rows
from gamefuzz.storage.versioned import first_problem

JOURNAL = "trials.jsonl"

_Row = TypeVar("_Row")
_TRIAL_ROW = TypeAdapter(TrialRow)


class Journal(Generic[_Row]):
    """Reading is safe during a run. A writer holds the folder's lock, and reads every row first."""

    def __init__(self, path: Path, row_type: TypeAdapter[_Row], remedy: str) -> None:
        self._path, self._row_type, self._remedy = path, row_type, remedy
        self._length = 0

    def read(self) -> Iterator[tuple[int, _Row]]:
        """Yields each row with the number of its line. A missing file has no rows."""
        self._length = 0
        with suppress(FileNotFoundError), self._path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                if content := line.decode("utf-8-sig", "surrogateescape").strip():
                    try:
                        yield number, self._row_type.validate_json(content)
                    except ValidationError as error:
                        if not line.endswith(b"\n"):
                            return
                        raise self.damaged(number, first_problem(error)) from None
                self._length += len(line)

    def damaged(self, line: int, cause: str) -> InputError:
        return InputError(
            f"{self._path}:{line}: this row is damaged ({cause}); "
            f"delete the line, and {self._remedy}"
        )

    @contextmanager
    def appending(self) -> Iterator[None]:
        """Opens the file and removes a torn end. A row that lacks only its line break is kept."""
        with io.FileIO(self._path, "a+") as self._file:
            if os.fstat(self._file.fileno()).st_size > self._length:
                self._file.truncate(self._length)
            last = os.pread(self._file.fileno(), 1, max(self._length - 1, 0))
            self._separator = b"" if last in (b"", b"\n") else b"\n"
            yield

    def append(self, row: _Row, *, durable: bool = True) -> None:
        """Adds the whole row or leaves the file as it was. A durable row survives a power cut."""
        line = self._separator + self._row_type.dump_json(row) + b"\n"
        try:
            written = 0
            with writing_to(self._path):
                while written < len(line):
                    written += self._file.write(line[written:])
                if durable:
                    os.fdatasync(self._file.fileno())
        except BaseException:
            with suppress(OSError):
                self._file.truncate(self._length)
            raise
        self._length += len(line)
        self._separator = b""


def encode_row(row: TrialRow) -> bytes:
    return _TRIAL_ROW.dump_json(row) + b"\n"


def read_rows(folder: Path) -> dict[TrialKey, TrialRow]:
    """Returns the row that stands for each trial. It changes nothing in the folder."""
    return read_trials(folder)[1]


def read_trials(folder: Path) -> tuple[Journal[TrialRow], dict[TrialKey, TrialRow]]:
    """Returns the journal of a results folder, and the row that stands for each trial."""
    path = folder / JOURNAL
    # The table is looked at first, since a run adds a row to it only after the journal.
    if has_rows(folder) and not (path.exists() and path.stat().st_size):
        raise InputError(
            f"{path} is missing or empty, so {TABLE} is the only copy of the results; put the file "
            "back, or start again with `gamefuzz run --fresh`, which moves the folder aside"
        )
    journal = Journal(path, _TRIAL_ROW, "`gamefuzz run` will run its trial again")
    rows: dict[TrialKey, TrialRow] = {}
    for number, row in journal.read():
        if row.seconds is None and row.outcome in (Outcome.FOUND, Outcome.TIMEOUT):
            raise journal.damaged(number, f"its outcome is {row.outcome}, with no seconds")
        earlier = rows.get(row.key)
        if earlier is None or not earlier.outcome.is_measured:
            rows[row.key] = row
        elif row != earlier:
            raise InputError(
                f"{path}:{number}: a second result for trial {row.trial} of {row.game} "
                f"under {row.variant} at depth {row.depth}; were two files joined? "
                "Delete one of the two lines"
            )
    return journal, rows
