"""The `checks` key, from the config to the manifest, a resume and a comparison."""

import json

import pytest

from gamefuzz import compare, load_experiment, select
from gamefuzz.errors import InputError
from gamefuzz.model.games import Framework
from gamefuzz.report.provenance import provenance_section
from gamefuzz.storage.rows import Outcome, TrialRow
from gamefuzz.storage.writer import open_results
from gamefuzz.targets.linking import KINDS

BOTH = "variants: [rlc-full, os-whitebox]\n"


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "trial.yaml").write_text(f"games: blackjack\n{text}\n")
        return load_experiment(tmp_path / "trial.yaml")

    return load


def checks(experiment):
    return [set(cell.variant.checks) for cell in experiment.cells()]


def test_each_variant_gets_those_of_its_framework(load):
    experiment = load(f"{BOTH}checks:\n- Undo\n- Dead End\n- length")
    assert checks(experiment) == [{"dead_end"}, {"undo", "dead-end", "length"}]
    assert [note.partition(".yaml:")[2] for note in experiment.notes] == [
        "4: checks: rlc-full cannot run `Undo`, and will go without it",
        "6: checks: rlc-full cannot run `length`, and will go without it",
    ]


def test_all_and_none(load):
    rl, openspiel = ({check.name for check in KINDS[it].checks} for it in Framework)
    assert "invariant" in rl - openspiel
    assert checks(load("checks: all")) == [rl] * 4 + [openspiel] * 2
    assert load(f"{BOTH}checks: none") == load(BOTH)
    assert checks(load(BOTH)) == [set(), set()]
    stock = load("checks: all\nvariants: rlc-stock")
    assert checks(stock) == [set()]
    assert "rlc-stock cannot run `all`" in stock.notes[0]


def test_an_entry_replaces_the_experiments_checks(load):
    entries = "- {use: rlc-full, checks: none}\n- {use: os-turbo, checks: clone}\n- os-whitebox"
    experiment = load(f"checks: undo\nvariants:\n{entries}")
    assert (checks(experiment), experiment.notes) == ([set(), {"clone"}, {"undo"}], ())


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("checks:\n- undo\n- lenght", ":4: checks: unknown check 'lenght'; did you mean length"),
        ("checks: undo, length", r":2: .*write a list such as \[undo, length\]"),
        ("checks: [all, undo]", ":2: checks: `all` stands alone"),
        ("checks: []", ":2: checks: is empty"),
        ("checks: {undo: true}", ":2: checks: takes a single value"),
        ("variants: {use: rlc-full, checks: undo}", ":2: .*rlc-full cannot run undo"),
        ("variants: {use: rlc-stock, checks: all}", ":2: .*its checks are none"),
    ],
)
def test_a_refusal_names_the_line(load, text, error):
    with pytest.raises(InputError, match=error):
        load(text)


def test_checks_are_stored_only_when_set_and_set_runs_apart(load, tmp_path):
    def store(folder, text):
        with open_results(tmp_path / folder, load(BOTH + text)) as results:
            results.append(
                TrialRow("blackjack", "os-whitebox", "libfuzzer", 1, 1, 7, Outcome.FOUND, 1.0, 5)
            )
        return json.loads((tmp_path / folder / "manifest.json").read_text())["config"]["variants"]

    assert "checks" not in store("plain", "")["os-whitebox"]
    stored = store("checked", "checks: [undo, length]")
    assert stored["os-whitebox"]["checks"] == ["length", "undo"]
    assert "checks" not in stored["rlc-full"]
    assert store("checked", "checks: [length, undo]") == stored
    with pytest.raises(InputError, match="os-whitebox: checks was not set and is now undo"):
        store("plain", "checks: undo")
    with pytest.raises(InputError, match="checks was length,undo and is now not set"):
        store("checked", "")
    assert (
        "the set-up of os-whitebox differs: os-whitebox before, os-whitebox checks=length,undo now"
        in compare(tmp_path / "plain", tmp_path / "checked").warnings
    )
    facts = provenance_section(select(tmp_path / "checked")).blocks[0]
    assert dict(facts.rows)["os-whitebox"] == "os-whitebox checks=length,undo"
