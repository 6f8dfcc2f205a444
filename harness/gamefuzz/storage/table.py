"""Writes the CSV files, which are copies of the journal's rows for pandas, R or a spreadsheet."""

import contextlib
import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from gamefuzz.files import replace_file
from gamefuzz.model.goals import Until
from gamefuzz.storage.manifest import StoredConfig
from gamefuzz.storage.rows import COLUMNS, OBSERVED, CoveragePoint, Sighting, TrialKey, TrialRow

TABLE = "trials.csv"

_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_FORMULA_STARTS = ("=", "+", "-", "@")
_ROWS_PER_STALE_ROW = 20


@dataclass(frozen=True)
class Layout:
    """A table's file and columns, and the lines that one trial gives it."""

    file: str
    columns: tuple[str, ...]
    lines_of: Callable[[TrialRow], Iterable[tuple[object, ...]]]

    def lines(self, rows: Iterable[TrialRow]) -> Iterator[tuple[object, ...]]:
        return (line for row in sorted(rows, key=lambda it: it.key) for line in self.lines_of(row))


def _trials(columns: tuple[str, ...]) -> Layout:
    return Layout(TABLE, columns, lambda row: [tuple(getattr(row, name) for name in columns)])


TRIALS = _trials(COLUMNS)
TRIALS_TO_CAP = _trials((*COLUMNS, *OBSERVED))
BUGS = Layout(
    "bugs.csv",
    (*TrialKey._fields, *(it.name for it in fields(Sighting))),
    lambda row: [(*row.key, *astuple(bug)) for bug in row.sightings],
)
COVERAGE = Layout(
    "coverage.csv",
    (*TrialKey._fields, *CoveragePoint._fields),
    lambda row: [(*row.key, *point) for point in row.coverage],
)


def layouts(config: StoredConfig) -> list[Layout]:
    """Returns the tables of an experiment, with that of its trials first."""
    trials = TRIALS_TO_CAP if config.until is Until.CAP else TRIALS
    return [trials, *[BUGS] * config.records_bugs, *[COVERAGE] * config.coverage]


def without_formula(text: str) -> str:
    """Keeps a spreadsheet from reading the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text


def _inert(text: str) -> str:
    return without_formula(_CONTROL.sub(" ", text))


def _encode(records: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [_inert(value) if type(value) is str else value for value in record] for record in records
    )
    return text.getvalue().encode()


def encode_table(rows: Mapping[TrialKey, TrialRow], layout: Layout) -> bytes:
    return _encode([layout.columns]) + _encode(layout.lines(rows.values()))


def has_rows(folder: Path) -> bool:
    """Tells whether the folder has a table with anything below its header."""
    try:
        with (folder / TABLE).open("rb") as file:
            return bool(file.readline() and file.readline().strip())
    except FileNotFoundError:
        return False


class Table:
    """Keeps a table in step with a journal, in time that is linear in the rows.

    A new trial is appended. A row that supersedes another needs the whole file written again,
    which waits until a twentieth of the file is out of date, or until the end of the run.
    """

    def __init__(self, folder: Path, rows: Mapping[TrialKey, TrialRow], layout: Layout) -> None:
        self._path = folder / layout.file
        self._rows, self._layout = rows, layout
        self._rewrite()

    def _rewrite(self) -> None:
        replace_file(self._path, encode_table(self._rows, self._layout), durable=False)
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
                file.write(_encode(self._layout.lines_of(row)))
        except OSError:
            # Half a line would be read as a row with wrong numbers.
            with contextlib.suppress(OSError), self._path.open("r+b") as file:
                file.truncate(length)
            raise

    def finish(self) -> None:
        if self._changed:
            self._rewrite()
