"""The order of trials, their seeds, and giving up against its definition."""

from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from gamefuzz.config.experiment import Experiment, GameEntry, VariantEntry
from gamefuzz.model.games import shipped_games
from gamefuzz.storage.rows import Outcome, TrialKey, TrialRow
from gamefuzz.variants import THESIS_VARIANTS
from gamefuzz.workflows.benchmark.plan import all_trials, trial_seed
from gamefuzz.workflows.benchmark.schedule import Schedule

DEPTHS = (1, 2, 4, 8, 16, 32)


def grid(variants=2, trials=2, **settings):
    game = GameEntry(shipped_games()["blackjack"], DEPTHS, trials)
    entries = tuple(VariantEntry(it.name, it) for it in THESIS_VARIANTS[:variants])
    return Experiment("grid", (game,), entries, **settings)


def play(experiment, fate, rows, jobs, random, most=None):
    """Finishes trials in a random order, and stops as if killed after `most` of them."""
    schedule, running, ran = Schedule(experiment, rows), [], []
    while len(ran) != most:
        for trial in schedule.take_skipped():
            rows[trial.key] = TrialRow(*trial.key, 1, Outcome.SKIPPED)
        while len(running) < jobs and (trial := schedule.take()):
            running.append(trial.key)
        if not running:
            break
        key = running.pop(random.randrange(len(running)))
        rows[key] = TrialRow(*key, 1, fate[key])
        schedule.finish(key, fate[key])
        ran.append(key)
    return ran


def skipped_by_definition(experiment, fate):
    skipped, scouts = set(), experiment.give_up_trials
    for entry in experiment.variants:
        streak = 0
        for depth in DEPTHS:
            keys = [key for key in fate if (key.variant, key.depth) == (entry.label, depth)]
            if streak >= (experiment.give_up_after or len(DEPTHS)):
                skipped.update(keys)
            elif {fate[key] for key in keys[:scouts]} <= {Outcome.TIMEOUT, Outcome.OTHER_CRASH}:
                skipped.update(keys[scouts:] if scouts else ())
                streak += 1
            else:
                streak = 0
    return skipped


FATES = [*[Outcome.TIMEOUT] * 4, Outcome.OTHER_CRASH, Outcome.FOUND, Outcome.ERROR]


LIMITS = st.sampled_from([None, 1, 2, 3])


@given(LIMITS, LIMITS, st.integers(1, 8), st.lists(st.integers(1, 6), max_size=4), st.randoms())
def test_what_is_skipped_depends_on_outcomes_alone(patience, scouts, jobs, kills, random):
    experiment = grid(trials=3, give_up_after=patience, give_up_trials=scouts)
    fate = {trial.key: random.choice(FATES) for trial in all_trials(experiment)}
    rows, ran = {}, []
    for most in (*kills, None):
        ran += play(experiment, fate, rows, jobs, random, most)
    skipped = skipped_by_definition(experiment, fate)
    assert {key: row.outcome for key, row in rows.items()} == fate | dict.fromkeys(
        skipped, Outcome.SKIPPED
    )
    assert not skipped & set(ran)
    assert all(count == 1 for key, count in Counter(ran).items() if fate[key].is_measured)


def test_one_find_opens_the_next_depth_while_others_still_run():
    schedule = Schedule(grid(variants=1, give_up_after=1), {})
    first, _second = schedule.take(), schedule.take()
    assert schedule.take() is None
    schedule.finish(first.key, Outcome.FOUND)
    assert schedule.take().depth == 2


@given(st.sampled_from([None, 1, 2]), st.randoms())
def test_every_partial_run_is_balanced_across_variants(patience, random):
    experiment = grid(variants=4, trials=3, give_up_after=patience)
    fate = {trial.key: Outcome.FOUND for trial in all_trials(experiment)}
    counts = Counter(dict.fromkeys((entry.label for entry in experiment.variants), 0))
    for key in play(experiment, fate, {}, 1, random):
        counts[key.variant] += 1
        assert max(counts.values()) - min(counts.values()) <= 1
    assert counts.total() == experiment.trial_count


def test_seeds_differ_by_every_part_of_a_trials_identity():
    key = TrialKey("blackjack", "rlc-full", "libfuzzer", 1, 1)
    changes = {"game": "go", "variant": "x", "engine": "aflpp", "depth": 2, "trial": 2}
    keys = [key, *(key._replace(**{name: value}) for name, value in changes.items())]
    seeds = {trial_seed(seed, key) for key in keys for seed in (0, 1, 2**64)}
    assert len(seeds) == 18 and all(0 < seed < 2**31 for seed in seeds)


def test_the_seed_of_a_trial_never_changes():
    assert trial_seed(1, TrialKey("blackjack", "rlc-full", "libfuzzer", 1, 1)) == 2076612650
