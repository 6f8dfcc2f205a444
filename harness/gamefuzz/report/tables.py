"""A table, and its CSV and LaTeX forms."""

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from gamefuzz.analysis.survival import Estimate
from gamefuzz.report.wording import MISSING, TIMES, bounded, interval, number

Entry = str | int | float | Estimate | None
"""None and NaN were not measured. In CSV an estimate takes four columns, at full precision."""

_PAGE_ROWS = 40
_PROSE_LENGTH = 40
_LATEX = str.maketrans(
    {
        **{special: f"\\{special}" for special in "#$%&_{}"},
        # A bracket or star that starts a row would be read as an option of the line break.
        **{special: f"{{{special}}}" for special in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "≥": r"$\geq$",
        "≤": r"$\leq$",
        "∞": r"$\infty$",
        TIMES: r"$\times$",
        MISSING: "--",
        "\n": " ",
    }
)


@dataclass(frozen=True)
class Table:
    name: str
    """The stem of its files."""
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    whole: bool = False
    """Its estimates are means of counts, in which the last unit matters."""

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
    return " ".join(filter(None, shown(entry, whole)))


def _field(entry: Entry) -> str:
    if isinstance(entry, str):
        return f"'{entry}" if entry.lstrip()[:1] in tuple("=+-@") else entry  # Not a formula.
    if isinstance(entry, float):
        return "" if math.isnan(entry) else f"{entry:.10g}"
    return "" if entry is None else str(entry)


def _estimate_fields(entry: Entry) -> list[str]:
    if not isinstance(entry, Estimate):
        return [_field(entry), "", "", ""]
    return [_field(entry.value), entry.bound.value, _field(entry.low), _field(entry.high)]


def as_csv(table: Table) -> str:
    header: list[str] = []
    lines: list[list[str]] = [[] for _ in table.rows]
    for index, title in enumerate(table.columns):
        key = re.sub(r"\W+", "_", title.lower().replace("%", "percent")).strip("_")
        wide = any(isinstance(row[index], Estimate) for row in table.rows)
        header += [key, f"{key}_bound", f"{key}_low", f"{key}_high"] if wide else [key]
        for line, row in zip(lines, table.rows, strict=True):
            line += _estimate_fields(row[index]) if wide else [_field(row[index])]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *lines])
    return text.getvalue()


def as_latex(table: Table) -> str:
    """A `tabular`, or a `longtable` past one page, to be `\\input` under the paper's caption."""

    def line(entries: Sequence[Entry]) -> str:
        return " & ".join(text_of(it, table.whole).translate(_LATEX) for it in entries) + r" \\"

    def alignment(column: int) -> str:
        if table.is_prose(column):
            return r"p{0.3\linewidth}"
        return "r" if table.is_numeric(column) else "l"

    long = table.is_long
    environment = "longtable" if long else "tabular"
    lines = [
        f"% {table.caption.translate(_LATEX)}",
        rf"% Needs \usepackage{{booktabs{',longtable' * long}}}",
        rf"\begin{{{environment}}}{{{''.join(map(alignment, range(len(table.columns))))}}}",
        r"\toprule",
        line(table.columns),
        r"\midrule" + r" \endhead" * long,
        *map(line, table.rows),
        r"\bottomrule",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines) + "\n"
