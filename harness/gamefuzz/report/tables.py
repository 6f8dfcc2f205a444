"""A table, and its forms as text and as CSV."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Self

from gamefuzz.analysis.survival import Estimate
from gamefuzz.report.wording import MISSING, bounded, interval, number
from gamefuzz.storage.table import without_formula

Entry = str | int | float | Estimate | None
"""None and NaN were not measured. In CSV an estimate takes four columns, at full precision."""

_PAGE_ROWS = 40
_PROSE_LENGTH = 40


class Link(str):
    """Text that leads to `href` on a page, and is plain text in CSV and LaTeX."""

    href: str

    def __new__(cls, text: str, href: str) -> Self:
        link = super().__new__(cls, text)
        link.href = href
        return link


@dataclass(frozen=True)
class Table:
    name: str
    """The stem of its files."""
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    whole: bool = False
    """Its estimates are means of counts, in which the last unit matters."""
    estimated: Collection[str] = ()
    """The titles of columns that hold estimates, even if no row has one yet."""

    @property
    def is_long(self) -> bool:
        return len(self.rows) > _PAGE_ROWS

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], int | float | Estimate) for row in self.rows)

    def is_prose(self, column: int) -> bool:
        """Whether the column holds sentences, which may wrap."""
        entries = (row[column] for row in self.rows)
        return any(isinstance(entry, str) and len(entry) > _PROSE_LENGTH for entry in entries)


def shown(entry: Entry, whole: bool = False) -> tuple[str, str]:
    """Returns an entry as text, and its interval if it has one."""
    if isinstance(entry, Estimate):
        return bounded(entry.value, entry.bound, whole=whole), interval(entry, whole=whole)
    if isinstance(entry, int):
        return f"{entry:,}", ""
    if isinstance(entry, float):
        return number(entry), ""
    return MISSING if entry is None else entry, ""


def text_of(entry: Entry, whole: bool = False) -> str:
    if isinstance(entry, str):
        return entry  # A link stays one.
    return " ".join(filter(None, shown(entry, whole)))


def _keys(titles: Sequence[str]) -> list[str]:
    """Makes identifiers of the titles. Those that would then be alike or empty stay as they are.

    A title that repeats another, as that of a variant named `target` may, gets its column's number.
    """
    keys = [re.sub(r"\W+", "_", it.lower().replace("%", "percent")).strip("_") for it in titles]
    uses = Counter(keys)
    keys = [key if key and uses[key] == 1 else it for key, it in zip(keys, titles, strict=True)]
    return [f"{key} #{at + 1}" if key in keys[:at] else key for at, key in enumerate(keys)]


def _parts(entry: Entry) -> list[Entry]:
    if not isinstance(entry, Estimate):
        return [entry, None, None, None]
    return [entry.value, entry.bound.value, entry.low, entry.high]


def flattened(table: Table) -> tuple[list[str], list[list[Entry]]]:
    """Returns the keys of the columns and the rows, with each estimate as four plain values."""
    header: list[str] = []
    lines: list[list[Entry]] = [[] for _ in table.rows]
    for index, key in enumerate(_keys(table.columns)):
        wide = any(isinstance(row[index], Estimate) for row in table.rows)
        wide = wide or table.columns[index] in table.estimated
        header += [key, f"{key}_bound", f"{key}_low", f"{key}_high"] if wide else [key]
        for line, row in zip(lines, table.rows, strict=True):
            line += _parts(row[index]) if wide else [row[index]]
    return header, lines


def _field(entry: Entry) -> str:
    if isinstance(entry, str):
        return without_formula(entry)
    if isinstance(entry, float):
        return "" if math.isnan(entry) else f"{entry:.10g}"
    return "" if entry is None else str(entry)


def as_csv(table: Table) -> str:
    header, rows = flattened(table)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_field, header))
    writer.writerows(map(_field, row) for row in rows)
    return text.getvalue()
