"""The committed experiments, and the pages that quote them."""

import re
import runpy

import pytest

from gamefuzz.config import load_experiment
from gamefuzz.paths import shipped
from gamefuzz.storage.reader import load_results
from gamefuzz.workflows.benchmark.plan import all_trials

SCRIPT = runpy.run_path(str(shipped("scripts/results_tables.py")))
PAGES = [shipped("README.md"), *sorted(shipped("docs").glob("*.md"))]

pytestmark = pytest.mark.xdist_group("published")


@pytest.mark.parametrize("page", SCRIPT["PAGES"])
def test_a_pages_tables_are_what_the_rows_give(page):
    text = shipped(page).read_text()
    emptied = re.sub(r"(?ms)^(<!-- table: \w+ -->\n).+?^(<!-- end -->)", r"\1\2", text)
    assert emptied != text
    assert SCRIPT["refreshed"](emptied) == text, "run make report"


@pytest.mark.parametrize(
    "name", [it.parent.name for it in sorted(shipped("results/published").glob("*/manifest.json"))]
)
def test_a_published_experiment_is_the_whole_of_its_config(name):
    trials = load_results(shipped("results/published") / name).trials
    stored = zip(
        trials.game, trials.variant, trials.engine, trials.depth, trials.trial, strict=True
    )
    assert set(stored) == {trial.key for trial in all_trials(load_experiment(name))}
    assert "error" not in set(trials.outcome)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_within_the_repository_leads_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text())
    broken = []
    for link in re.findall(r"(?:\]\(|src=\")(?!https?:)([^)\"]+)", prose):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def anchors(page):
    """As GitHub names them."""
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}
