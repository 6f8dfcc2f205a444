"""The part of a published report that is committed."""

import re
import runpy
from pathlib import Path

from PIL import Image

from gamefuzz.paths import shipped
from gamefuzz.report.figures import figure_style, new_figure, picture
from gamefuzz.report.page import Folded, Group, Page, Section, write_page
from gamefuzz.report.tables import Table


def test_the_summary_links_only_pngs_and_those_in_the_docs_keep_their_size(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = Path("report/published/one")
    Path("README.md").write_text(f'<img src="{report}/figures/shown.png">')
    with figure_style():
        pictures = [picture(new_figure()[0], name, "Caption.") for name in ("shown", "other")]
    table = Table("t", "Caption.", ["n"], [[1]])
    blocks = [pictures[0], table, Folded("Folded", table), Group("Group", [pictures[1], table])]
    write_page(Page("Title", "Text", [Section("s", "S", blocks)]), report)
    summaries = []
    for _ in range(2):
        runpy.run_path(str(shipped("scripts/trim_reports.py")), run_name="__main__")
        summaries.append((report / "summary.md").read_text())
    assert summaries[0] == summaries[1]
    assert re.findall(r"\]\((.*?)\)", summaries[0]) == ["figures/shown.png", "figures/other.png"]
    for name, width in (("shown", 999), ("other", 500)):
        with Image.open(report / f"figures/{name}.png") as image:
            assert image.width == width
