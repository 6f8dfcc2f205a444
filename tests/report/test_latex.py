"""Tables as pdflatex sets them in a two-column paper."""

import re
import runpy
import string
import subprocess

import pytest

from gamefuzz.analysis.survival import Bound, Estimate
from gamefuzz.paths import shipped
from gamefuzz.report.latex import as_latex
from gamefuzz.report.latex_text import FONT_POINTS, escaped, width, wrapped
from gamefuzz.report.page import Page, Section, write_page
from gamefuzz.report.tables import Table

faults = runpy.run_path(str(shipped("scripts/check_tables.py")))["faults"]

LABELS = [
    *("日本", "中国", "🎲", "e\u0301", "é", "ÉŁžñïß", "λ", "Ж", "\x00\t", "\u2028", "a\nb"),
    *("a-b", "a--b", "a\N{EN DASH}b", "a---b", "a\N{EM DASH}b", "a''", 'a"', "!`", "a b", "a  b"),
    *("[1]", "*", r"\input{x}", "^^5c", string.punctuation, "W" * 60, "W" * 59 + "M", "棋" * 60),
]
TIME = Estimate(123456, Bound.AT_LEAST, 0.000123, float("inf"))


def compiled(folder, body):
    source = rf"\documentclass[twocolumn]{{article}}\begin{{document}}{body}\end{{document}}"
    (folder / "paper.tex").write_text(source)
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return (folder / "paper.log").read_text(errors="replace")


def test_tables_of_any_shape_and_with_any_label_fit(tmp_path):
    many = [f"variant-{n}" for n in range(60)]
    keys = ["game", "bug", "variant", "engine"]
    tables = [
        Table("labels", " ".join(LABELS), ["name", *LABELS], [[it, *LABELS] for it in LABELS[-6:]]),
        Table("column", "棋" * 60, ["name"], [[it] for it in LABELS]),
        Table("square", "Sixty.", ["game", *many], [[it, *[TIME] * 60] for it in many]),
        Table("long", "Narrow.", ["n", "time"], [[n, TIME] for n in range(3000)]),
        Table("keys", "Keys.", [*keys, *many[:9]], [[*["棋" * 60] * 4, *[TIME] * 9]] * 2),
        Table("message", "Prose.", ["n", "a", "b"], [[1, "棋" * 300, "some words " * 300]]),
        Table("empty", "", ["name", *many], []),
    ]
    write_page(Page("Title", "", [Section("s", "S", tables)]), tmp_path)
    assert faults(tmp_path) == []


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        (r"\begin{table*}\hbox{\rule{460pt}{1pt}}\mbox{\rule{460pt}{1pt}}\end{table*}", "Overfull"),
        (r"\begin{table*}\rule{1pt}{700pt}\end{table*}", "Float too large"),
        ("日本", "Unicode character"),
    ],
)
def test_the_check_names_a_table_that_does_not_fit(tmp_path, source, fault):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/a.tex").write_text("Fine.")
    (tmp_path / "tables/b.tex").write_text(source)
    assert re.search(rf"b\.tex: .*{fault}", faults(tmp_path)[0])


def test_a_split_table_has_every_value_once_under_its_own_column_and_beside_its_row():
    columns = [f"c{n}" for n in range(60)]
    rows = [[f"r{n}", *(f"r{n}{it}" for it in columns)] for n in range(60)]
    seen = []
    for panel in as_latex(Table("t", "", ["row", *columns], rows)).split(r"\gfrule{.8pt}")[1::2]:
        header, *body = (line.split(" & ") for line in re.findall(r"(?m)^(.*) \\\\", panel))
        for key, *values in body:
            assert values == [key + title for title in header[1:]]
            seen += values
    assert sorted(seen) == sorted(value for row in rows for value in row[1:])


def test_different_labels_stay_different_and_lose_nothing():
    assert len({escaped(it) for it in LABELS}) == len(LABELS)
    assert escaped("日é--_") == r"$\langle$U+65E5$\rangle$\'{e}-{}-\_"
    for label in LABELS:
        assert "".join(wrapped(label, 50)) == label


def test_no_character_is_wider_than_the_layout_assumes(tmp_path):
    characters = [*map(chr, range(0x21, 0x180)), *"λψω≥∞→†\N{EM DASH}日\U0010fddd"]
    boxes = (rf"\setbox0\hbox{{{escaped(it)}}}\typeout{{W \the\wd0}}" for it in characters)
    log = compiled(tmp_path, rf"\fontsize{{{FONT_POINTS}}}{{10}}\selectfont" + "\n".join(boxes))
    real = map(float, re.findall(r"(?m)^W ([\d.]+)pt", log))
    assert [it for it, points in zip(characters, real, strict=True) if points > width(it)] == []


def test_inside_a_papers_own_float_it_adds_no_caption(tmp_path):
    (tmp_path / "t.tex").write_text(as_latex(Table("t", "Ours.", ["n"], [[1]])))
    compiled(tmp_path, r"\begin{table*}\caption{Theirs.}\input{t}\end{table*}Text.\input{t}")
    captions = re.findall(
        r"numberline {(\d)}{\\ignorespaces (\w+)", (tmp_path / "paper.aux").read_text()
    )
    assert captions == [("1", "Theirs"), ("2", "Ours")]
