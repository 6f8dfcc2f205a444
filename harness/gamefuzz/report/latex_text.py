"""Spells any text for pdflatex without a package, and breaks it into lines of a given width.

Two different texts never look the same in print. A character that TeX's basic fonts lack is shown
as its code point.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from gamefuzz.report.wording import MISSING, TIMES

FONT_POINTS = 8
_LONGEST_CAPTION_WORD = 20

_SPELLINGS = {
    **{special: f"\\{special}" for special in "#%&_{}"},
    # A bracket or star that starts a row would be read as an option of the line break.
    **{special: f"{{{special}}}" for special in "[*"},
    # The roman font lacks these, and LaTeX's own commands for them need a bitmap font.
    **{special: rf"\texttt{{\symbol{{{ord(special)}}}}}" for special in '"`^~'},
    "$": rf"\symbol{{{ord('$')}}}",
    "\\": r"\textbackslash{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "≥": r"$\geq$",
    "≤": r"$\leq$",
    "≈": r"$\approx$",
    "∞": r"$\infty$",
    "±": r"$\pm$",
    "→": r"$\rightarrow$",
    "†": r"$\dagger$",
    TIMES: r"$\times$",
    MISSING: "{--}",
    "\N{EM DASH}": "{---}",
    **dict(zip("ßøØæÆœŒ", (rf"\{it}{{}}" for it in "ss o O ae AE oe OE".split()), strict=True)),  # noqa: SIM905
    **{
        unicodedata.lookup(f"GREEK SMALL LETTER {name.replace('lambda', 'lamda')}"): f"$\\{name}$"
        for name in re.findall(
            r"\w+",
            "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
            "sigma tau upsilon phi chi psi omega",
        )
    },
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_EMS = {
    character: width
    for characters, width in (
        ("il.,:;![]'|", 0.3),
        ("fj -I", 0.39),
        ("()trs_", 0.42),
        ('0123456789acegoz$*/?{}\\"`^~' + MISSING, 0.535),
        ("bdhknpquvxyJS", 0.6),
        ("mM%#", 0.98),
        ("W∞→\N{EM DASH}ÆŒ", 1.1),
    )
    for character in characters
}
"""Upper bounds on the widths of Computer Modern, which is wider than the fonts of most papers."""
_OTHER_EMS = 0.84
_LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=')(?=')|(?<=,)(?=,)")
_WORD = re.compile(r"(?:[≥≤] )?(?:\[[\d.,∞]+, [\d.,∞]+\]|[\d.,]+ s\b;?|[^ ]+)| ")
"""What stays on one line if it can: an interval, a time or a word, with the sign of a bound."""
_SYLLABLE = re.compile(r"[_/-]*[^_/-]+[_/-]*|[_/-]+")


@lru_cache(maxsize=4096)
def _glyph(character: str) -> tuple[str, float]:
    """Returns a character's spelling, and its width in ems."""
    if character in _SPELLINGS or " " <= character <= "~":
        return _SPELLINGS.get(character, character), _EMS.get(character, _OTHER_EMS)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    is_composed = unicodedata.is_normalized("NFC", character) and len(marks) == 1
    if is_composed and letter.isascii() and letter.isalpha() and marks[0] in _ACCENTS:
        base = rf"\{letter}" if letter in "ij" else letter
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}", max(_glyph(letter)[1], _EMS["a"])
    code = f"U+{ord(character):04X}"
    return rf"$\langle${code}$\rangle$", width(f"({code})") / FONT_POINTS


def escaped(text: str) -> str:
    spelt = "{}".join("".join(_glyph(it)[0] for it in part) for part in _LIGATURE.split(text))
    return re.sub(r"^ |(?<= ) ", r"\\ ", spelt)


def escaped_prose(text: str) -> str:
    """Spells text that TeX will break into lines, which it may then do inside a long word."""
    return " ".join(
        r"\hspace{0pt}".join(map(escaped, word))
        if width(word) > _LONGEST_CAPTION_WORD * _EMS["a"] * FONT_POINTS
        else escaped(word)
        for word in text.split()
    )


@lru_cache(maxsize=65536)
def width(text: str) -> float:
    """The most points that a line of text takes."""
    return FONT_POINTS * sum(_glyph(character)[1] for character in text)


def widest_word(text: str) -> float:
    """The narrowest column in which the text breaks only where a reader expects it."""
    return max(map(width, _WORD.findall(text)), default=0)


def _pieces(text: str, points: float) -> Iterator[str]:
    """Yields words, cut at separators if they are too wide, and failing that anywhere."""
    for word in _WORD.findall(text):
        for part in [word] if width(word) <= points else _SYLLABLE.findall(word):
            yield from [part] if width(part) <= points else part


def wrapped(text: str, points: float) -> list[str]:
    """Breaks text into lines. It adds no hyphen, which would change a name."""
    if width(text) <= points:
        return [text]
    lines = [""]
    for piece in _pieces(text, points):
        if piece != " " and lines[-1] and width(lines[-1] + piece) > points:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip(" ") for line in lines]
