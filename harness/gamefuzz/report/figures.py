"""The look that all figures share, and a finished figure as PNG and PDF."""

import contextlib
import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import joblib
import matplotlib as mpl
import seaborn as sns
from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator
from PIL import Image

from gamefuzz.execution.cores import core_count
from gamefuzz.report.wording import number

COLUMN_WIDTH = 3.33
"""The width in inches of one column of a two-column paper."""
TEXT_WIDTH = 7.0
GREY = "#666666"
LIMIT_LINE: dict[str, Any] = {"color": GREY, "linewidth": 0.6, "linestyle": (0, (1, 2))}
"""How a cap or a horizon is drawn."""
_DPI = 300
_LEGEND_CHARACTERS_PER_INCH = 22
_LEGEND_ROW_HEIGHT = 0.13
_GAMES_PER_PROCESS = 8
"""With fewer, another process costs more to start than it saves."""

_Data = TypeVar("_Data")
_Drawn = TypeVar("_Drawn")

_STYLE: dict[Any, Any] = {
    # DejaVu comes with matplotlib, so a figure looks the same on every machine.
    "font.family": "DejaVu Sans",
    "font.size": 7,
    "axes.titlesize": 8,
    "axes.titlelocation": "left",
    "legend.fontsize": 6,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "grid.color": "#e6e6e6",
    "grid.linewidth": 0.5,
    "lines.linewidth": 1.0,
    "lines.markersize": 3.2,
    "lines.markeredgewidth": 0.7,
    "pdf.fonttype": 42,  # Embedded TrueType: publishers refuse the default, Type 3.
    "text.parse_math": False,  # A name may hold dollar signs.
}


@dataclass(frozen=True)
class Picture:
    name: str
    """The stem of its files."""
    caption: str
    png: bytes = field(repr=False)
    pdf: bytes = field(repr=False)
    wide: bool = False


@contextlib.contextmanager
def figure_style() -> Iterator[None]:
    """Draw and call `picture` inside this. The user's own matplotlibrc has no effect in it."""
    with (
        style.context("default"),
        mpl.rc_context({**sns.axes_style("whitegrid"), **_STYLE}),
        warnings.catch_warnings(),
    ):
        # A letter that the font lacks is drawn as a box; the caption still has the name.
        warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from", UserWarning)
        yield


def new_panels(
    rows: int, columns: int, width: float, height: float, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(width, height), dpi=_DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure, list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)


def new_figure(height: float = 2.2, width: float = COLUMN_WIDTH) -> tuple[Figure, Axes]:
    figure, (axes,) = new_panels(1, 1, width, height)
    return figure, axes


def shortened(name: str, length: int = 44) -> str:
    """Drops the middle of a name that would push the plot off its figure."""
    half = length // 2
    return name if len(name) <= length else f"{name[:half]}…{name[1 - half :]}"


def add_legend(figure: Figure, entries: Sequence[tuple[Artist, str]]) -> None:
    """Puts a legend under the panels, and makes the figure taller to hold it."""
    labels = [shortened(label) for _, label in entries]
    room = figure.get_figwidth() * _LEGEND_CHARACTERS_PER_INCH
    columns = max(1, min(len(labels), int(room / (max(map(len, labels)) + 9))))
    figure.set_figheight(figure.get_figheight() + _LEGEND_ROW_HEIGHT * -(-len(labels) // columns))
    legend = figure.legend(
        [handle for handle, _ in entries],
        ["-"] * len(labels),
        loc="outside lower center",
        ncols=columns,
        columnspacing=1.0,
        handlelength=2.6,
        borderpad=0,
    )
    # Set afterwards, since some versions of matplotlib hide a label that starts with "_".
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)


def _tick(value: float, _: int) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{suffix}"
    return number(value)


def label_log_axis(axis: Axis) -> None:
    """Labels a drawn axis with plain numbers. Minor ticks would double the time to draw."""
    low, high = axis.get_view_interval()
    steps = (1,) if high > 300 * low else (1, 3) if high > 30 * low else (1, 2, 5)
    axis.set_major_locator(LogLocator(subs=steps, numticks=10))
    axis.set_major_formatter(FuncFormatter(_tick))
    axis.set_minor_locator(NullLocator())


def use_log_scale(*sharing: Axes) -> None:
    """Gives drawn panels a log y axis. Matplotlib's own limits fail when all values are equal."""
    high = max(axes.dataLim.y1 for axes in sharing)
    if high > 0:
        low = min(axes.dataLim.minposy for axes in sharing)
        margin = max(1.5, (high / low) ** 0.06)
        sharing[0].set_ylim(low / margin, high * margin)
        sharing[0].set_yscale("log")
        label_log_axis(sharing[0].yaxis)


def _png(figure: Figure) -> bytes:
    """Encodes a figure with a palette, which takes a third of the space on a page of many."""
    pixels, png = io.BytesIO(), io.BytesIO()
    figure.savefig(pixels, format="tiff", dpi=_DPI)
    image = Image.open(pixels).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    # Quantising averages white with its neighbours, which would show on a white page.
    image.putpalette([255 if level > 250 else level for level in image.getpalette() or ()])
    image.save(png, "png", dpi=(_DPI, _DPI))
    return png.getvalue()


def draw_all(draw: Callable[[_Data], _Drawn], games: Sequence[_Data]) -> list[_Drawn]:
    """Draws each game's figures, on several cores if there are many games."""
    processes = max(1, min(core_count(), len(games) // _GAMES_PER_PROCESS))
    return list(joblib.Parallel(processes)(map(joblib.delayed(draw), games)))


def picture(figure: Figure, name: str, caption: str) -> Picture:
    """Renders a figure as PNG and PDF. Neither holds a date, so the bytes repeat."""
    # Laid out once here, or saving would draw each format twice.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)
    pdf = io.BytesIO()
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    wide = figure.get_figwidth() > 1.5 * COLUMN_WIDTH
    return Picture(name, caption, _png(figure), pdf.getvalue(), wide)
