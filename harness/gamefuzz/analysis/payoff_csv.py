"""Reads a payoff table as people and spreadsheets save it. An ambiguous one is refused."""

import csv
import io
import re
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd

from gamefuzz.analysis.equilibrium import PayoffTable
from gamefuzz.documents import read_text
from gamefuzz.errors import InputError, quoted

_MOST_MB = 4
_DELIMITERS = "\t;|,"
"""In order of preference: a comma may be a decimal mark, and the others cannot."""
_NUMBER = re.compile(r"[+-]?(?=[.,]?[0-9])[0-9.,]+(?:[eE][+-]?[0-9]+)?%?")
_CORNERS = re.compile(r"|strateg.*|variants?|fuzzers?|names?|payoffs?|.*[/\\].*", re.IGNORECASE)
_SUMMARIES = re.compile(r"((grand|sub) ?)?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)
_INVISIBLE = re.compile(r"[\ufeff\u200b]|\x1b\[[0-9;]*m")
_NO_TABLE = (
    "it holds no payoff table, which is a row of target names, then a row for each strategy: "
    "its name and its payoffs"
)


def read_payoff_csv(path: Path) -> PayoffTable:
    """Reads a table with a row for each strategy. An InputError names the row and the column."""
    text = unicodedata.normalize("NFC", read_text(path, "a payoff table", _MOST_MB)).rstrip("\x1a")
    try:
        if "\0" in text:
            raise InputError("it is not text; save the table as CSV")
        for delimiter in (*_DELIMITERS, max(_DELIMITERS, key=text.count)):
            rest = (cells := _cells(text, delimiter)).iloc[:, 1:]
            if rest.ne("").any(axis=1).sum() > 1 and any(map(_is_number, rest.to_numpy().flat)):
                break
        return _table(_without_titles(cells), delimiter)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _cells(text: str, delimiter: str) -> pd.DataFrame:
    """Returns the cells by their line and column numbers, without remarks or a left margin."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = {}
    try:
        for record in reader:
            row = [" ".join(_INVISIBLE.sub("", cell).split()) for cell in record]
            if not "".join(row).startswith(("#", "```")) or any(map(_is_number, row)):
                rows[reader.line_num] = dict(enumerate(row, start=1))
    except csv.Error as error:
        raise InputError(f"row {reader.line_num} is not CSV: {error}") from None
    cells = pd.DataFrame(list(rows.values()), index=list(rows)).fillna("")
    filled = cells.ne("")
    cells = cells.loc[:, filled[filled.sum(axis=1) > 1].any().cummax()]
    return cells[cells.ne("").any(axis=1)]


def _digits(cell: str) -> str:
    """Removes what only groups digits, or keeps a spreadsheet from reading them."""
    plain = re.sub("[\uff01-\uff5e]", lambda wide: unicodedata.normalize("NFKC", wide[0]), cell)
    plain = plain.replace("\N{MINUS SIGN}", "-").removeprefix("'").replace(" %", "%")
    return re.sub(r"(?<=[0-9])[ '\u2019](?=[0-9]{3}(?![0-9]))", "", plain)


def _is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(_digits(cell)))


def _widths(cells: pd.DataFrame) -> "pd.Series[int]":
    """Returns each row's number of cells, up to the last that is filled."""
    return cells.ne("").mul(np.arange(cells.shape[1]) + 1).max(axis=1)


def _without_titles(cells: pd.DataFrame) -> pd.DataFrame:
    """A title fills one cell, or fewer than the row of names below it."""
    wide = _widths(cells).loc[lambda widths: widths > 1]
    for line, below in zip(wide.index, [*wide.index[1:], None], strict=False):
        if (
            not below
            or wide[below] <= wide[line]
            or any(map(_is_number, cells.loc[below].iloc[1:]))
        ):
            return cells.loc[line:].copy()
    raise InputError(_NO_TABLE)


def _table(cells: pd.DataFrame, delimiter: str) -> PayoffTable:
    if len(cells) < 2:
        raise InputError(_NO_TABLE)
    labels = [cell.casefold() for cell in cells.iloc[0]]
    named = cells.columns[labels.index("strategy") if "strategy" in labels else 0]
    if named == cells.columns[0]:
        cells.iloc[0] = _header(cells, delimiter)
    elif not labels[0] and cells.iloc[1:, 0].str.isdecimal().all():
        cells = cells.iloc[:, 1:]  # pandas and R number the rows in a column that has no name.
    strategies, cells = cells[named].iloc[1:], cells.drop(columns=named)
    if (cells := cells.loc[:, cells.ne("").any()]).empty:
        raise InputError(_NO_TABLE)
    targets = cells.iloc[0]
    _check_names("target", "column", targets)
    _check_names("strategy", "row", strategies)
    places = [
        f"row {line} ({strategy}), column {column} ({target})"
        for line, strategy in strategies.items()
        for column, target in targets.items()
    ]
    written = pd.Series(cells.iloc[1:].to_numpy().ravel(), places, dtype=str)
    payoffs = np.array(_payoffs(written, delimiter), float).reshape(-1, len(targets))
    return PayoffTable(tuple(strategies), tuple(targets), payoffs)


def _header(cells: pd.DataFrame, delimiter: str) -> list[str]:
    """Returns the first row, in line with the rows below, or refuses a table without names."""
    header, body, widths = list(cells.iloc[0]), cells.iloc[1:], _widths(cells)
    line, width = cells.index[0], widths.iloc[0]
    if not _CORNERS.fullmatch(header[0]):
        if all(map(_is_number, body.iloc[:, 0])):
            raise InputError(
                f"column {cells.columns[0]} holds numbers where the strategies' names belong; put "
                "a column of names before it, or if these are names, head it `strategy`"
            )
        if all(map(_is_number, header[1:width])):
            raise InputError(
                f"row {line} holds numbers where the targets' names belong; put a row of "
                "names above it, or if these are names, start the row with `strategy`"
            )
        # R leaves out the corner. A table with decimal commas can be one cell too wide as well.
        has_points = any("." in cell for cell in body.iloc[:, 1:].to_numpy().flat)
        if widths.iloc[1:].eq(width + 1).all() and (delimiter != "," or has_points):
            return ["", *header[:-1]]
    for row in widths.index[widths > width]:
        hint = "; with decimal commas, separate cells by semicolons" * (delimiter == ",")
        raise InputError(
            f"row {row} ({body.loc[row].iloc[0]}) has {widths[row] - 1} payoffs, and row "
            f"{line} names {width - 1} targets{hint}"
        )
    return header


def _check_names(kind: str, axis: str, names: "pd.Series[str]") -> None:
    seen: dict[str, object] = {}
    for at, name in names.items():
        if not name:
            raise InputError(f"{axis} {at} has no name; name its {kind}")
        if (first := seen.setdefault(name, at)) != at:
            raise InputError(f"{axis} {first} and {axis} {at} are both {quoted(name)}; rename one")
        if _SUMMARIES.fullmatch(name):
            raise InputError(f"{axis} {at} ({name}) looks like a summary, not a {kind}; remove it")


def _read(cells: "pd.Series[str]", decimal: str, grouping: str) -> "pd.Series[float]":
    """Returns the cells' values under these marks, with NaN where the marks do not fit."""
    whole = rf"[+-]?(?:[1-9][0-9]{{0,2}}(?:[{grouping}][0-9]{{3}})+|[0-9]*)"
    text = cells.map(_digits)
    fits = cells.map(_is_number) & text.str.fullmatch(rf"{whole}(?:[{decimal}][0-9]*)?[^.,]*")
    plain = text.str.replace(grouping, "").str.replace(decimal, ".").str.removesuffix("%")
    return plain.where(fits).astype(float) / np.where(text.str.endswith("%"), 100, 1)


def _payoffs(cells: "pd.Series[str]", delimiter: str) -> "pd.Series[float]":
    """One decimal mark must fit every cell. If both do and they disagree, the table must say."""
    point, comma = _read(cells, ".", ","), _read(cells, ",", ".")
    for place, cell in cells[~(np.isfinite(point) | np.isfinite(comma))].items():
        if not cell:
            raise InputError(f"{place} is empty; every strategy needs a payoff for every target")
        raise InputError(f"{place}: {quoted(cell)} is not a finite number")
    if point.hasnans and comma.hasnans:
        raise InputError(
            f"{point.isna().idxmax()} has a decimal comma and {comma.isna().idxmax()} has a "
            "decimal point; use one throughout"
        )
    if not (point.hasnans or comma.hasnans):
        for place, cell in cells[point != comma].items():
            if "," in cell or delimiter == ";":
                raise InputError(
                    f"{place}: {quoted(cell)} is ambiguous; write it without a thousands "
                    f"separator, or as {cell}0 if it has decimals"
                )
    return comma if point.hasnans else point
