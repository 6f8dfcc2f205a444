"""Numbers, names and styles in each output format."""

import math

import pytest

from gamefuzz.analysis.cells import Series
from gamefuzz.analysis.survival import Bound, Estimate
from gamefuzz.report.figures import figure_style, new_figure, picture
from gamefuzz.report.page import Card, Page, Section, write_page
from gamefuzz.report.styles import series_styles
from gamefuzz.report.tables import Link, Table, as_csv, text_of
from gamefuzz.report.wording import duration, file_stem, number
from gamefuzz.variants import VARIANTS


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (0.000123456, "0.000123"),
        (9.996, "10"),
        (20, "20"),
        (99.96, "100"),
        (123456, "123,000"),
    ],
)
def test_numbers_have_three_digits(value, text):
    assert number(value) == text


def test_a_time_under_a_second_is_in_milliseconds():
    times = (0, 0.000858, 0.0665, 0.9996, 104)
    assert list(map(duration, times)) == ["0 s", "0.858 ms", "66.5 ms", "1 s", "104 s"]
    assert duration(0.5, Bound.AT_LEAST) == "≥ 500 ms"


def test_a_bound_and_an_unmeasured_value_never_look_exact():
    assert text_of(Estimate(150, Bound.AT_LEAST, 80, math.inf)) == "≥ 150 [80, ∞]"
    assert text_of(None) == text_of(math.nan) == "\N{EN DASH}"


def test_csv_keeps_precision_leaves_gaps_empty_and_starts_no_formula():
    rows = [["=1+1", Estimate(1.23456, Bound.AT_MOST)], ["a,b", None]]
    assert as_csv(Table("t", "", ["name", "Median %"], rows)).splitlines() == [
        "name,median_percent,median_percent_bound,median_percent_low,median_percent_high",
        "'=1+1,1.23456,at_most,,",
        '"a,b",,,,',
    ]


def test_csv_never_gives_two_variants_one_column_name():
    table = Table("t", "", ["game", "a+b", "A-b", "=🎲", "c d"], [])
    assert as_csv(table) == "game,a+b,A-b,'=🎲,c_d\n"
    assert as_csv(Table("t", "", ["target", "a", "target"], [])) == "target,a,target #3\n"


def test_a_link_is_one_on_the_page_and_plain_text_elsewhere(tmp_path):
    link = Link("<night>", "../a b/index.html")
    blocks = [Card("topic", "statement", [link], ["<hot>"]), Table("t", "", ["run"], [[link]])]
    page = write_page(Page("Title", "", [Section("s", "S", blocks)]), tmp_path).read_text()
    assert page.count('<a href="../a b/index.html">&lt;night&gt;</a>') == 2
    assert '<p class="warning">&lt;hot&gt;</p>' in page
    summary = (tmp_path / "summary.md").read_text()
    assert summary.count(r"[\<night\>](../a%20b/index.html)") == 2
    assert r"\<hot\>" in summary
    assert (tmp_path / "tables/t.csv").read_text() == "run\n<night>\n"


def test_markdown_keeps_names_as_text(tmp_path):
    table = Table("t", "Names.", ["name", "n"], [["_a|*b*\n<i> tic_tac", 1200]])
    write_page(Page("Title", "Text", [Section("s", "S", [table])]), tmp_path)
    expected = "| name | n |\n| --- | ---: |\n| \\_a\\|\\*b\\* \\<i\\> tic_tac | 1,200 |\n"
    assert expected in (tmp_path / "summary.md").read_text()


def test_a_new_page_removes_only_the_old_pages_files(tmp_path):
    for name in ("old", "new"):
        table = Table(name, "", ["n"], [[1]])
        write_page(Page("Title", "", [Section("s", "S", [table])]), tmp_path)
        (tmp_path / "tables" / f"mine-{name}.csv").touch()
    kept = {path.name for path in (tmp_path / "tables").iterdir()}
    assert kept == {"new.csv", "new.tex", "mine-old.csv", "mine-new.csv"}


def test_a_figure_has_the_same_bytes_every_time():
    with figure_style():
        first, second = (picture(new_figure()[0], "name", "caption") for _ in range(2))
    assert first == second
    assert b"CreationDate" not in first.pdf


def test_unsafe_names_get_distinct_safe_stems():
    stems = [file_stem(name) for name in ("a_b", "a/b", "a b", "..", "é", "è")]
    assert stems[0] == "a_b"
    assert len(set(stems)) == 6
    assert all(file_stem(stem) == stem for stem in stems)


def test_every_series_has_its_variants_colour_and_a_style_of_its_own():
    variants = {Series(name, engine): name for name in VARIANTS for engine in ("libfuzzer", "afl")}
    variants |= {Series(f"ablation-{n}", "libfuzzer"): "rlc-full" for n in range(20)}
    styles = series_styles(variants)
    assert len(set(styles.values())) == len(variants)
    assert all(styles[series].colour == VARIANTS[name].colour for series, name in variants.items())


def test_a_style_does_not_depend_on_the_other_variants():
    own = {Series("no-ramp", "libfuzzer"): "rlc-full", Series("os-whitebox", "afl"): "os-whitebox"}
    crowded = series_styles({Series(name, "libfuzzer"): name for name in VARIANTS} | own)
    assert series_styles(own).items() <= crowded.items()
