"""The keys that say what trials look for, and a game's `bug`."""

import pytest

from gamefuzz import load_experiment
from gamefuzz.errors import InputError
from gamefuzz.model.games import shipped_bugs
from gamefuzz.model.goals import Bugs, Goal, Until

BUG = "clobber_midgame_returns"


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "trial.yaml").write_text(text)
        return load_experiment(tmp_path / "trial.yaml")

    return load


def test_the_keys_are_read_in_any_spelling(load):
    assert load("games: blackjack").goal == Goal(Bugs.PLANTED, Until.FIRST_BUG, False, False)
    assert load("games: blackjack\nuntil: First_Bug").goal == Goal()
    experiment = load("games: blackjack\nBugs: ANY\nuntil: cap\ncoverage: yes\nkeep-corpus: on")
    assert experiment.goal == Goal(Bugs.ANY, Until.CAP, True, True)


def test_a_real_bug_brings_its_game_and_its_checks(load):
    games = f"games: {{a: {{bug: {BUG}}}, b: {{bug: connect_four_edge}}, blackjack: }}"
    checked, ruled, planted = load(f"{games}\nvariants: os-whitebox\nchecks: length").cells()
    assert (checked.source.bug, checked.depths) == (shipped_bugs()[BUG], (1,))
    assert checked.variant.checks == checked.bug.checks | {"length"}
    assert (checked.against, planted.bug, planted.variant.checks) == (None, None, {"length"})
    assert (ruled.against.source.bug, ruled.against.source.spec) == (None, ruled.source.spec)


def test_a_bug_of_your_own_may_take_other_parameters(load, tmp_path):
    (tmp_path / "bugs").mkdir()
    (tmp_path / "bugs/mine.yaml").write_text(shipped_bugs()[BUG].read_text())
    cell = load("games: {a: {bug: 'bugs\\mine.yaml', spec: clobber(rows=4)}}").cells()[0]
    assert (cell.bug.name, cell.source.spec) == ("mine", "clobber(rows=4)")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("games: blackjack\nbugs: all", ":2: bugs: unknown value 'all'"),
        ("games: blackjack\nuntil: caps", ":2: until: .*did you mean cap"),
        ("games: blackjack\nuntil: cap\nprofile: as-published", ":2: until: .*process_time: false"),
        (f"games: {{a: {{bug: {BUG}}}}}\nprofile: as-published", "games.a.bug: .*process_time"),
        (f"games: {{a: {{bug: {BUG[:-1]}}}}}", f"games.a.bug: .*did you mean {BUG}"),
        ("games: {a: {bug: gone.yaml}}", "games.a.bug: there is no file 'gone.yaml'"),
        (f"games: {{a: {{bug: {BUG}, depths: [1, 2]}}}}", "games.a.depths: a real bug has no"),
        (f"games: {{a: {{bug: {BUG}, openspiel: go}}}}", "games.a.openspiel: does not apply"),
        (f"games: {{a: {{bug: {BUG}}}}}\nvariants: rlc-full", "needs an `rl` implementation"),
    ],
)
def test_a_refusal_names_its_cause(load, text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)
