"""Lays a table out as LaTeX floats that fit a two-column paper, with no package.

The type is never shrunk. A table that is too wide first wraps its cells, and is then cut into
panels that each repeat the columns which name a row. One that is too long goes on in further
floats, since `longtable` does not work in two columns.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from gamefuzz.report.latex_text import (
    FONT_POINTS,
    escaped,
    escaped_prose,
    widest_word,
    width,
    wrapped,
)
from gamefuzz.report.tables import Table, text_of
from gamefuzz.report.wording import file_stem

# In points. LaTeX's own two-column article on A4 has less room than ACM's, IEEE's or USENIX's.
_TEXT_WIDTH = 450
_COLUMN_WIDTH = 220
_PADDING = 4
_LINE_POINTS = 10
_ROW_GAP = 3
# In lines.
_FLOAT_LINES = 52
_RULE_LINES = 2
"""What a panel's rules and the space around it take."""
_TALLEST_ROW = 12

_WIDEST_WORD = 95
_PROSE_WIDTH = 130
_TITLE_SHARE = 0.65
"""At this share of its length, a title takes about two lines."""
_KEYS_WIDTH = 230
_MOST_KEYS = 4
_CAPTION_SCALE = 1.5
"""How much more room a caption takes than the table's own type, each way."""
_FLOATS_PER_FLUSH = 12
"""LaTeX stops with an error if too many floats wait for a page."""

_Lines = Sequence[Sequence[str]]
"""The lines of each cell in a row."""


@dataclass(frozen=True)
class _Column:
    title: str
    cells: Sequence[str]
    alignment: str
    least: float
    """The width below which it would be hard to read."""
    natural: float
    """The width at which only its title wraps."""


@dataclass(frozen=True)
class _Panel:
    """One `tabular`."""

    alignments: str
    header: _Lines
    rows: Sequence[_Lines]
    gap: int
    """The points between rows, which set them apart if some have several lines."""


def _column(table: Table, index: int) -> _Column:
    title = table.columns[index].replace("\n", " ")
    cells = [text_of(row[index], table.whole).replace("\n", " ") for row in table.rows]
    longest = max(map(width, cells), default=0)
    least = max(
        min(_WIDEST_WORD, max(map(widest_word, {title, *cells}))),
        min(longest, _PROSE_WIDTH) * table.is_prose(index),
        min(max(width(title), longest) / _TALLEST_ROW, _TEXT_WIDTH - _KEYS_WIDTH - 2 * _PADDING),
    )
    natural = max(least, longest, _TITLE_SHARE * width(title))
    return _Column(title, cells, "r" if table.is_numeric(index) else "l", least, natural)


def _total(widths: Sequence[float]) -> float:
    return sum(widths) + 2 * _PADDING * (len(widths) - 1)


def _widths(columns: Sequence[_Column], room: float) -> list[float]:
    """Narrows the widest columns until all fit, if need be below their least widths."""
    for limit in range(int(room), 0, -2):
        widths = [max(column.least, min(column.natural, limit)) for column in columns]
        if _total(widths) <= room:
            return widths
    share = (room - _total([0] * len(columns))) / sum(widths)
    return [each * share for each in widths]


def _key_count(columns: Sequence[_Column]) -> int:
    """The number of leading columns that it takes to tell the rows apart."""
    for count in range(1, _MOST_KEYS):
        if len({*zip(*(it.cells for it in columns[:count]), strict=True)}) == len(columns[0].cells):
            return count
    return min(_MOST_KEYS, len(columns) - 1)


def _split(columns: Sequence[_Column]) -> Iterator[list[tuple[_Column, float]]]:
    """Yields the columns of each panel, with their widths."""
    if _total([column.least for column in columns]) <= _TEXT_WIDTH:
        yield list(zip(columns, _widths(columns, _TEXT_WIDTH), strict=True))
        return
    keys = columns[: _key_count(columns)]
    key_widths = _widths(keys, _KEYS_WIDTH)
    room = _TEXT_WIDTH - _total([*key_widths, 0])

    def packed(limit: float) -> list[list[_Column]]:
        panels: list[list[_Column]] = [[]]
        for column in columns[len(keys) :]:
            wanted = [max(it.least, min(it.natural, _WIDEST_WORD)) for it in (*panels[-1], column)]
            if panels[-1] and _total(wanted) > limit:
                panels.append([])
            panels[-1].append(column)
        return panels

    # The tightest packing that needs no further panel leaves none nearly empty.
    tighter = (packed(room * tenths / 10) for tenths in range(5, 11))
    for panel in min(tighter, key=len):
        yield list(zip([*keys, *panel], [*key_widths, *_widths(panel, room)], strict=True))


def _height(row: _Lines) -> int:
    return max(map(len, row))


def _panel(columns: Sequence[tuple[_Column, float]]) -> _Panel:
    cells = ([wrapped(cell, points) for cell in column.cells] for column, points in columns)
    rows = [
        [lines[start : start + _TALLEST_ROW] for lines in row]
        for row in zip(*cells, strict=True)
        for start in range(0, _height(row), _TALLEST_ROW)
    ]
    header = [wrapped(column.title, points) for column, points in columns]
    gap = _ROW_GAP if any(_height(row) > 1 for row in rows) else 0
    return _Panel("".join(column.alignment for column, _ in columns), header, rows, gap)


def _floats(panels: Sequence[_Panel], caption_lines: int) -> list[list[_Panel]]:
    """Deals the panels out to floats. Only one that is taller than a float is cut."""
    floats: list[list[_Panel]] = [[]]
    free: float = _FLOAT_LINES - caption_lines
    for panel in panels:
        overhead = _height(panel.header) + _RULE_LINES
        heights = [_height(row) + panel.gap / _LINE_POINTS for row in panel.rows]
        start = 0
        while start < len(heights) or not floats[-1]:
            if floats[-1] and overhead + sum(heights[start:]) > free:
                floats.append([])
                free = _FLOAT_LINES - _RULE_LINES
            fitting = sum(overhead + it <= free for it in itertools.accumulate(heights[start:]))
            end = start + max(1, fitting)
            floats[-1].append(replace(panel, rows=panel.rows[start:end]))
            free -= overhead + sum(heights[start:end])
            start = end
    return floats


def _row(row: _Lines, alignments: str, anchor: str) -> str:
    def cell(lines: Sequence[str], alignment: str) -> str:
        text = r"\\".join(map(escaped, lines))
        return rf"\gflines{{{anchor}}}{{{alignment}}}{{{text}}}" if len(lines) > 1 else text

    return " & ".join(map(cell, row, alignments)) + r" \\"


def _tabular(panel: _Panel) -> list[str]:
    gap = rf" \noalign{{\vskip{panel.gap}pt}}" if panel.gap else ""
    return [
        rf"\begin{{tabular}}{{@{{}}{panel.alignments}@{{}}}}",
        r"\gfrule{.8pt}",
        _row(panel.header, panel.alignments, "b"),
        r"\gfrule{.4pt}",
        *(_row(row, panel.alignments, "t") + gap for row in panel.rows),
        r"\gfrule{.8pt}",
        r"\end{tabular}\par\smallskip",
    ]


def _definitions(environment: str) -> list[str]:
    """Inside a float of the paper's own, the file adds neither a float nor a caption."""
    return [
        r"\def\gflines#1#2#3{\begin{tabular}[#1]{@{}#2@{}}#3\end{tabular}}%",
        r"\def\gfrule#1{\noalign{\vskip2pt\hrule height#1\vskip2pt}}%",
        rf"\def\gftype{{\centering\fontsize{{{FONT_POINTS}}}{{{_LINE_POINTS}}}\selectfont",
        rf"  \tabcolsep={_PADDING}pt\def\arraystretch{{1}}}}%",
        r"\ifcsname @captype\endcsname",
        r"  \def\gfbegin#1{\par\gftype}\def\gfend{}%",
        r"\else",
        rf"  \def\gfbegin#1{{\begin{{{environment}}}[!tp]\centering#1\par\smallskip\gftype}}%",
        rf"  \def\gfend{{\end{{{environment}}}}}%",
        r"\fi",
    ]


def as_latex(table: Table) -> str:
    """Returns the table with its caption and the label `tab:NAME`, ready for `\\input`."""
    split = list(_split([_column(table, index) for index in range(len(table.columns))]))
    panels = list(map(_panel, split))
    is_narrow = len(split) == 1 and _total([points for _, points in split[0]]) <= _COLUMN_WIDTH
    line_width = (_COLUMN_WIDTH if is_narrow else _TEXT_WIDTH) / _CAPTION_SCALE
    caption_lines = math.ceil(_CAPTION_SCALE * len(wrapped(table.caption, line_width)))
    floats = _floats(panels, caption_lines + _RULE_LINES)
    environment = "table" if is_narrow else "table*"
    place = (
        f"between paragraphs, or inside a {environment} of your own"
        if len(floats) == 1
        else f"between paragraphs, outside any float: it makes {len(floats)} of its own"
    )
    lines = ["% Made by gamefuzz. It needs no package.", rf"% \input it {place}."]
    lines += [r"\begingroup", *_definitions(environment)]
    for number, own in enumerate(floats, start=1):
        caption = (
            rf"\caption{{{escaped_prose(table.caption)}}}\label{{tab:{file_stem(table.name)}}}"
            if number == 1
            else rf"\small\tablename~\thetable, continued ({number} of {len(floats)})."
        )
        lines += [rf"\gfbegin{{{caption}}}", *itertools.chain(*map(_tabular, own)), r"\gfend"]
        lines += [r"\clearpage"] * (number % _FLOATS_PER_FLUSH == 0)
    return "\n".join([*lines, r"\endgroup", ""])
