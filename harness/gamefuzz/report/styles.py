"""The colour, marker and dashes of each series."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from gamefuzz.analysis.cells import Grid, Series
from gamefuzz.config.experiment import DEFAULT_ENGINE
from gamefuzz.report.figures import GREY
from gamefuzz.variants import VARIANTS

_MARKERS = "os^vDPXph<>*"
_DASHES = ((4, 1.5), (1, 1), (5, 1.2, 1, 1.2), (2.2, 2.2), (8, 1.5), (3, 1, 1, 1, 1, 1))


@dataclass(frozen=True)
class Style:
    colour: str
    marker: str
    dashes: tuple[float, ...] = ()

    @property
    def line(self) -> dict[str, Any]:
        return {"color": self.colour, "linestyle": (0, self.dashes) if self.dashes else "-"}

    def handle(self, *, marked: bool = True) -> Line2D:
        """Returns the sample of this style for a legend."""
        return Line2D([], [], marker=self.marker if marked else "", **self.line)

    def mark(self, axes: Axes, x: ArrayLike, y: ArrayLike, *, hollow: bool) -> None:
        face = "white" if hollow else self.colour
        axes.plot(x, y, self.marker, color=self.colour, markerfacecolor=face, zorder=3)


def hollow_handle() -> Line2D:
    return Line2D([], [], marker="o", linestyle="", color=GREY, markerfacecolor="white")


def series_styles(variants: Mapping[Series, str]) -> dict[Series, Style]:
    """Styles for series, given the name of each one's variant.

    The colour is the variant's. Under its own name and the default engine its line is solid. Any
    other series has dashes that its name picks. So each looks the same from one report to the next,
    unless another series of that colour got there first.
    """
    styles: dict[Series, Style] = {}
    for series, name in sorted(variants.items()):
        known = VARIANTS.get(name)
        colour = (known and known.colour) or GREY
        own = known is not None and series.label == name
        position = list(VARIANTS).index(name) if own else zlib.crc32(series.label.encode())
        solid = Style(colour, _MARKERS[position % len(_MARKERS)])
        if own and series.engine == DEFAULT_ENGINE and solid not in styles.values():
            styles[series] = solid
            continue
        start = zlib.crc32((series.engine if own else " ".join(series)).encode())
        candidates = [
            Style(
                colour,
                _MARKERS[(position + shift) % len(_MARKERS)],
                _DASHES[(start + step) % len(_DASHES)],
            )
            for shift in range(len(_MARKERS))
            for step in range(len(_DASHES))
        ]
        taken = [style for style in styles.values() if style.colour == colour]
        styles[series] = min(
            candidates, key=lambda each: (each in taken, each.dashes in [t.dashes for t in taken])
        )
    return styles


def variants_of(grid: Grid) -> dict[Series, str]:
    entries = grid.manifest.config.variants
    return {s: entries[s.label].variant if s.label in entries else s.label for s in grid.series}
