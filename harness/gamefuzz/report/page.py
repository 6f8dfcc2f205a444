"""A page as data, and the folder it becomes: index.html, summary.md, figures/ and tables/.

All text is plain. Each format escapes it, so a user's name can never become markup.
"""

import base64
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import jinja2

from gamefuzz.errors import InputError
from gamefuzz.files import replace_file
from gamefuzz.report.figures import Picture
from gamefuzz.report.latex import as_latex
from gamefuzz.report.tables import Link, Table, as_csv, shown, text_of
from gamefuzz.report.wording import file_stem

PAGE = "index.html"
SUMMARY = "summary.md"
_LINKED_FILE = re.compile(r"\]\(((?:figures|tables)/[\w-]+\.(?:png|pdf|csv|tex))\)")


@dataclass(frozen=True)
class Text:
    text: str
    warning: bool = False


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Card:
    """A conclusion: what it is about, the conclusion in a line, and its grounds."""

    topic: str
    statement: str
    grounds: Sequence[str] = ()
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Folded:
    """A table for look-up: closed on the page, and only linked from the summary."""

    title: str
    table: Table


@dataclass(frozen=True)
class Group:
    """Cards, tables and pictures that are too many to show: closed, and in the summary linked."""

    title: str
    blocks: Sequence["Block"]


Block = Text | Bullets | Heading | Card | Table | Folded | Picture | Group
"""Cards that follow each other stand side by side, and so do pictures."""


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Page:
    title: str
    subtitle: str
    sections: Sequence[Section]


def _markdown(text: str) -> str:
    line = " ".join(text.split())
    # An underscore inside a word starts no emphasis, and names read better without backslashes.
    line = re.sub(r"[\\`*\[\]<>|&$~#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", line)
    line = re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", line)
    return f"[{line}]({quote(text.href, safe='/:#?=&%')})" if isinstance(text, Link) else line


def _runs(blocks: Sequence[Block]) -> list[tuple[str, list[Block]]]:
    grouped = itertools.groupby(blocks, key=lambda block: type(block).__name__)
    return [(kind, list(members)) for kind, members in grouped]


def _render(template: str, page: Page) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("gamefuzz.report"),
        autoescape=lambda name: ".html" in (name or ""),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "base64": lambda content: base64.b64encode(content).decode(),
        "md": _markdown,
        "runs": _runs,
        "shown": shown,
        "stem": file_stem,
        "text": text_of,
    }
    environment.tests["link"] = lambda text: isinstance(text, Link)
    return environment.get_template(template).render(page=page).encode()


def _attachments(blocks: Sequence[Block]) -> Iterator[tuple[str, bytes]]:
    for block in blocks:
        if isinstance(block, Group):
            yield from _attachments(block.blocks)
        elif isinstance(block, Picture):
            yield f"figures/{file_stem(block.name)}.png", block.png
            yield f"figures/{file_stem(block.name)}.pdf", block.pdf
        elif isinstance(block, Table | Folded):
            table = block.table if isinstance(block, Folded) else block
            yield f"tables/{file_stem(table.name)}.csv", as_csv(table).encode()
            yield f"tables/{file_stem(table.name)}.tex", as_latex(table).encode()


def check_folder(out: Path) -> None:
    """Refuses a place that cannot take a page, or that holds somebody else's."""
    if blocker := next((p for p in (out, *out.parents) if p.exists() and not p.is_dir()), None):
        raise InputError(f"{blocker} is a file; give --out a folder")
    for name in (PAGE, SUMMARY):
        if (out / name).is_file() and b"Made by gamefuzz" not in (out / name).read_bytes():
            raise InputError(f"{out / name} was not made by gamefuzz; give --out another folder")


def write_page(page: Page, out: Path) -> Path:
    """Returns the path of index.html. Figures and tables of an earlier page there are removed."""
    check_folder(out)
    files = dict(_attachments([block for each in page.sections for block in each.blocks]))
    files |= {SUMMARY: _render("page.md.jinja", page), PAGE: _render("page.html.jinja", page)}
    if (out / SUMMARY).is_file():
        earlier = _LINKED_FILE.findall((out / SUMMARY).read_text("utf-8", errors="replace"))
        for stale in set(earlier) - set(files):
            (out / stale).unlink(missing_ok=True)
    for name, content in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        replace_file(out / name, content, durable=False)
    return out / PAGE
