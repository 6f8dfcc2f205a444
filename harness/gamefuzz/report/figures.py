"""The look that all figures share, and a finished figure as PNG and PDF."""

import contextlib
import gc
import io
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

import joblib
import seaborn as sns
from matplotlib import font_manager, style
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
DPI = 300
_SCREEN_DPI = 150
_FONT = "DejaVu Sans"
"""It comes with matplotlib, so a figure looks the same on every machine."""
_LEGEND_LINE = 44
"""A longer label wraps."""
_LEGEND_CHARACTERS_PER_INCH = 22
_LEGEND_ROW_HEIGHT = 0.13
_GAMES_PER_PROCESS = 8
"""With fewer, another process costs more to start than it saves."""

_Data = TypeVar("_Data")
_Drawn = TypeVar("_Drawn")

_STYLE: dict[Any, Any] = {
    "font.family": _FONT,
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


class ShownFigure(Figure):
    """A figure that a notebook shows by itself, without pyplot or a backend."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        png = io.BytesIO()
        self.savefig(png, format="png", dpi=2 * _SCREEN_DPI)
        return png.getvalue(), {"width": round(self.get_figwidth() * _SCREEN_DPI)}


_kept: ContextVar[dict[str, Figure] | None] = ContextVar("kept", default=None)


@contextlib.contextmanager
def keeping_figures() -> Iterator[dict[str, Figure]]:
    """Within this, `picture` renders nothing, and puts each figure into the dict by its name."""
    kept: dict[str, Figure] = {}
    token = _kept.set(kept)
    try:
        yield kept
    finally:
        _kept.reset(token)


@contextlib.contextmanager
def figure_style() -> Iterator[None]:
    """Draw and call `picture` inside this. The user's own matplotlibrc has no effect in it."""
    with style.context(["default", sns.axes_style("whitegrid"), _STYLE]):
        yield


def new_panels(
    rows: int, columns: int, width: float, height: float, **sharing: Any
) -> tuple[Figure, list[Axes]]:
    figure = ShownFigure(figsize=(width, height), dpi=DPI, layout="constrained")
    FigureCanvasAgg(figure)
    return figure, list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)


def new_figure(height: float = 2.2, width: float = COLUMN_WIDTH) -> tuple[Figure, Axes]:
    figure, (axes,) = new_panels(1, 1, width, height)
    return figure, axes


@cache
def _font_characters() -> frozenset[int]:
    return frozenset(font_manager.get_font(font_manager.findfont(_FONT)).get_charmap())


def drawable(name: str) -> str:
    """Spells each character that the font lacks as its code point, since all boxes look alike."""
    return "".join(it if ord(it) in _font_characters() else f"⟨U+{ord(it):04X}⟩" for it in name)


def shortened(name: str, length: int = 44) -> str:
    """Drops the middle of a name that would push the plot off its figure."""
    name, half = drawable(name), length // 2
    return name if len(name) <= length else f"{name[:half]}…{name[1 - half :]}"


def distinctly_shortened(names: Sequence[str], length: int) -> list[str]:
    """Shortens each name. Those that would then look alike are numbered."""
    short = [shortened(name, length) for name in names]
    uses = Counter(short)
    return [it if uses[it] == 1 else f"{it} #{n}" for n, it in enumerate(short, start=1)]


def add_legend(figure: Figure, entries: Sequence[tuple[Artist, str]]) -> None:
    """Puts a legend under the panels, and makes the figure taller to hold it."""
    lines = [textwrap.wrap(drawable(label), _LEGEND_LINE) or [""] for _, label in entries]
    labels, longest = list(map("\n".join, lines)), max(len(it) for own in lines for it in own)
    room = figure.get_figwidth() * _LEGEND_CHARACTERS_PER_INCH
    columns = max(1, min(len(labels), int(room / (longest + 9))))
    rows = -(-sum(map(len, lines)) // columns)
    figure.set_figheight(figure.get_figheight() + _LEGEND_ROW_HEIGHT * rows)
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


def palette_png(image: Image.Image, dpi: int, colours: int = 256) -> bytes:
    """Encodes an image with a palette, which takes a third of the space on a page of many."""
    png, image = io.BytesIO(), image.quantize(colours, method=Image.Quantize.FASTOCTREE)
    # Quantising averages white with its neighbours, which would show on a white page.
    image.putpalette([255 if level > 250 else level for level in image.getpalette() or ()])
    image.save(png, "png", dpi=(dpi, dpi))
    return png.getvalue()


def _png(figure: Figure) -> bytes:
    pixels = io.BytesIO()
    figure.savefig(pixels, format="tiff", dpi=DPI)
    return palette_png(Image.open(pixels).convert("RGB"), DPI)


@cache
def _freeze_libraries() -> None:
    """Spares the collector the libraries' objects, which would take a tenth of a figure's time."""
    gc.freeze()


def _draw_in_worker(draw: Callable[[_Data], _Drawn], game: _Data) -> _Drawn:
    _freeze_libraries()
    return draw(game)


def draw_all(draw: Callable[[_Data], _Drawn], games: Sequence[_Data]) -> Iterator[_Drawn]:
    """Yields each game's figures. With many games, other processes start to draw them at once."""
    processes = min(core_count(), len(games) // _GAMES_PER_PROCESS)
    if processes < 2 or _kept.get() is not None:
        return map(draw, games)
    parallel = joblib.Parallel(processes, return_as="generator", pre_dispatch="all")
    drawn: Iterator[_Drawn] = parallel(joblib.delayed(_draw_in_worker)(draw, it) for it in games)
    return drawn


def picture(figure: Figure, name: str, caption: str) -> Picture:
    """Renders a figure as PNG and PDF. Neither holds a date, so the bytes repeat."""
    wide = figure.get_figwidth() > 1.5 * COLUMN_WIDTH
    if (kept := _kept.get()) is not None:
        for axes in figure.axes:  # Ticks are made when drawn, which is then outside the style.
            axes.tick_params(labelsize=_STYLE["font.size"], labelfontfamily=_FONT, length=0)
        figure.set_dpi(_SCREEN_DPI)
        kept[name] = figure
        return Picture(name, caption, b"", b"", wide)
    # Laid out once here, or saving would draw each format twice.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)
    pdf = io.BytesIO()
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return Picture(name, caption, _png(figure), pdf.getvalue(), wide)
