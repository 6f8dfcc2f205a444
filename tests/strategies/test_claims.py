from pathlib import Path
from random import Random

import pytest

from gamefuzz.analysis.becker.claims import PAPER_MIX, judge_claims
from gamefuzz.model.strategies import STRATEGIES
from gamefuzz.storage.campaigns import Campaigns, MeasuredProgram, load_campaigns

HOLDS, NO, OPEN = "holds", "contradicted", "not enough data"
OLD = load_campaigns(Path(__file__).with_name("format_1"))


def campaigns(best, trials=3, noise=0.01, retaint=False, seed=1):
    """Two phones, on which each player scores about 10 but for those in `best`."""
    random, template = Random(seed), next(iter(OLD.rows.values()))
    program = {"version": "1", "retaint": retaint, "seeds": 1, "max_bytes": 100}
    games = {
        name: OLD.manifest.games["nim"].model_copy(
            update={"trials": trials, "program": MeasuredProgram(package=name, **program)}
        )
        for name in ("linphone-cli", "other")
    }
    changes = {"games": games, "strategies": tuple(STRATEGIES), "mixes": {"given": (PAPER_MIX,)}}
    manifest = OLD.manifest.model_copy(update=changes)
    rows = []
    for key in manifest.planned():
        scores = (random.gauss(best.get(key.player, 10), noise),) * 2
        played = {"phases": manifest.players[key.player], "entropy": scores, "power": scores}
        rows.append(template.model_copy(update=key._asdict() | played))
    return Campaigns.of(manifest, rows)


def verdicts(*arguments, **options):
    return [each.verdict for each in judge_claims(campaigns(*arguments, **options))]


def test_the_papers_own_table_contradicts_two_of_its_claims():
    by_paper = [each.by_paper for each in judge_claims(OLD)]
    assert by_paper == [HOLDS, NO, HOLDS, HOLDS, HOLDS, None, None, NO]


def test_clear_differences_decide_each_claim():
    assert verdicts({"II.b": 20, "IV": 15, "given": 16}) == [HOLDS, NO, NO, NO, *[HOLDS] * 4]
    assert verdicts({"II.a": 20, "I.b": 15, "given": 5}) == [NO, NO, NO, HOLDS, NO, NO, NO, NO]


def test_the_evidence_names_the_rival():
    duel = judge_claims(campaigns({"I.b": 20}))[0].duel
    assert (duel.rival, duel.rival_score) == ({"I.b": 1}, 1)
    assert duel.score == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("options", [{"trials": 2}, {"retaint": True}])
def test_few_campaigns_and_retainted_programs_decide_nothing(options):
    assert set(verdicts({"II.b": 20}, **options)) == {OPEN}


def test_noise_alone_rarely_decides_a_claim():
    judged = [each for seed in range(3) for each in verdicts({}, noise=1, seed=seed)]
    assert judged.count(OPEN) >= 0.95 * len(judged)
