"""Makes the part of report/published that is committed small, and whole by itself.

Git keeps only each summary and its PNG figures. So the summary names the other files without
linking to them, and each figure that no page of the docs shows is halved to 150 dpi.
"""

import re
from pathlib import Path

from PIL import Image

from gamefuzz.report.figures import DPI, palette_png
from gamefuzz.report.page import SUMMARY

PUBLISHED = Path("report/published")
_NOTE = "`make report` adds `index.html`, each figure as PDF, and each table as CSV and LaTeX."
_TABLE_LINKS = re.compile(r"\[CSV\]\((tables/[\w-]+)\.csv\), \[LaTeX\]\([^)]+\)")
_PDF_LINK = re.compile(r", \[PDF\]\(figures/[\w-]+\.pdf\)")
_COLOURS = 64


def trim(report: Path, docs: str) -> None:
    title, _, rest = (report / SUMMARY).read_text("utf-8").partition("\n\n")
    rest = _TABLE_LINKS.sub(r"`\1`", _PDF_LINK.sub("", rest.removeprefix(f"{_NOTE}\n\n")))
    (report / SUMMARY).write_text(f"{title}\n\n{_NOTE}\n\n{rest}", "utf-8")
    for path in report.glob("figures/*.png"):
        with Image.open(path) as image:
            if round(image.info["dpi"][0]) == DPI and path.as_posix() not in docs:
                path.write_bytes(palette_png(image.convert("RGB").reduce(2), DPI // 2, _COLOURS))


def main() -> None:
    pages = (*Path().glob("README.md"), *Path("docs").rglob("*.md"))
    docs = "".join(page.read_text("utf-8") for page in pages)
    for summary in PUBLISHED.glob(f"*/{SUMMARY}"):
        trim(summary.parent, docs)


if __name__ == "__main__":
    main()
