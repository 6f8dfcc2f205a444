"""Provides the font of every figure, and fits names to what it can draw."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from fontTools.ttLib import TTFont  # type: ignore[import-untyped]
from matplotlib import font_manager, get_data_path

FAMILY = "DejaVu Sans"
"""It comes with matplotlib, so a figure looks the same on every machine."""
_FILE = Path(get_data_path(), "fonts/ttf/DejaVuSans.ttf")
_LAYOUT_TABLES = ("GPOS", "GSUB", "GDEF", "MATH")


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """The cache keeps this folder until the process ends."""
    return tempfile.TemporaryDirectory(prefix="gamefuzz-", ignore_cleanup_errors=True)


@cache
def quick_family() -> str:
    """Registers a copy of the font without its OpenType layout tables, and returns its name.

    Matplotlib parses those tables again for each PDF, which is about a quarter of the time that a
    figure takes. The copy has the same letters and keeps their kerning.
    """
    name, path = f"{FAMILY} for gamefuzz", Path(_scratch().name, _FILE.name)
    with TTFont(_FILE, recalcBBoxes=False, recalcTimestamp=False) as font:
        for table in filter(font.has_key, _LAYOUT_TABLES):
            del font[table]
        font.save(path)
    entry = font_manager.FontEntry(fname=str(path), name=name, size="scalable")
    font_manager.fontManager.ttflist.append(entry)
    return name


@cache
def _characters() -> frozenset[int]:
    return frozenset(font_manager.get_font(_FILE).get_charmap())


def drawable(name: str) -> str:
    """Spells each character that the font lacks as its code point, since all boxes look alike."""
    return "".join(it if ord(it) in _characters() else f"⟨U+{ord(it):04X}⟩" for it in name)


def shortened(name: str, length: int = 44) -> str:
    """Drops the middle of a name that would push the plot off its figure."""
    name, half = drawable(name), length // 2
    return name if len(name) <= length else f"{name[:half]}…{name[1 - half :]}"


def distinctly_shortened(names: Sequence[str], length: int) -> list[str]:
    """Shortens each name. Those that would then look alike are numbered."""
    short = [shortened(name, length) for name in names]
    uses = Counter(short)
    return [it if uses[it] == 1 else f"{it} #{n}" for n, it in enumerate(short, start=1)]
