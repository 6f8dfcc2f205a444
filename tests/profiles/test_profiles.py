"""A profile, from the config to the results, their findings, their report and their bundle."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

import gamefuzz
from gamefuzz import plugins
from gamefuzz.config import load_experiment
from gamefuzz.config.loading import shipped_configs
from gamefuzz.errors import InputError
from gamefuzz.model.games import published_games, shipped_games
from gamefuzz.model.profiles import Difference, Profile
from gamefuzz.paths import shipped
from gamefuzz.storage.findings import load_finding
from gamefuzz.storage.journal import read_rows
from gamefuzz.storage.manifest import load_manifest
from gamefuzz.targets.linking import build_target
from gamefuzz.variants import THESIS_VARIANTS
from gamefuzz.workflows.benchmark.trial import run_trial
from gamefuzz.workflows.bundles.restore import config_text
from support.trial_rows import row, write_results

pytestmark = pytest.mark.xdist_group("profiles")

CONFIG = """\
profile: as-published
trials: 1
variants:
  - rlc-full
  - {use: os-blackbox, label: skipping, differences: {end_at_illegal: off}}
games: {blackjack: {depths: [1]}}
"""


def load(folder, text, name="mine"):
    (folder / f"{name}.yaml").write_text(text)
    return load_experiment(folder / f"{name}.yaml")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("profile")
    assert gamefuzz.run(load(folder, CONFIG), folder / "results").exit_code == 0
    return folder / "results"


def test_the_default_is_as_described(tmp_path):
    experiment = load(tmp_path, "games: blackjack")
    assert (experiment.profile, experiment.differences) == ("as-described", set())
    assert not any(cell.variant.differences for cell in experiment.cells())
    assert experiment.games[0].game == shipped_games()["blackjack"]


def test_published_games_replaces_only_the_thesiss_games(tmp_path):
    experiment = load(
        tmp_path, "differences: {Published-Games: yes}\ngames: [blackjack, backgammon]"
    )
    games = [played.game for played in experiment.games]
    assert games == [published_games()["blackjack"], shipped_games()["backgammon"]]
    assert not any(cell.variant.differences for cell in experiment.cells())


def test_a_variants_switch_overrides_the_experiments_and_that_the_profiles(tmp_path):
    text = """
    profile: As_Published
    differences: {unread_tail: false, published_games: false}
    variants: [rlc-full, {use: rlc-full, label: tail, differences: {unread_tail: true}}]
    games: blackjack
    """
    plain, tail = load(tmp_path, text).cells()
    assert tail.variant.differences - plain.variant.differences == {"unread_tail"}
    assert "end_at_illegal" in plain.variant.differences
    assert plain.game == shipped_games()["blackjack"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("profile: as-publishd", "did you mean as-published"),
        ("differences: {unread_tale: on}", "did you mean unread_tail"),
        ("differences: {unread_tail: 10}", "neither true nor false"),
        (
            "variants: [{use: rlc-full, differences: {costly_exec: on}}]",
            "does not apply to rlc-full",
        ),
        ("variants: [{use: rlc-full, differences: {published_games: on}}]", "at the top level"),
    ],
)
def test_a_bad_profile_or_switch_is_refused_by_line(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"mine.yaml:2: .*{cause}"):
        load(tmp_path, f"games: blackjack\n{text}")


def test_the_shipped_configs_profiles():
    published = {name for name in shipped_configs() if load_experiment(name).differences}
    assert published == {"as-published", "differences", "quick", "thesis-as-published"}
    described, as_run = load_experiment("thesis"), load_experiment("thesis-as-published")
    assert as_run.trial_count == described.trial_count
    assert [it.depths for it in as_run.games] == [it.depths for it in described.games]


def test_the_ablation_switches_every_difference_by_itself():
    experiment = load_experiment("differences")
    assert all(len(entry.switches) <= 1 for entry in experiment.variants)
    switched = {difference for entry in experiment.variants for difference, _ in entry.switches}
    assert switched == set(Difference) - {Difference.PUBLISHED_GAMES}
    sources = {played.game.rl for played in experiment.games}
    for name, game in published_games().items():
        assert {game.rl, shipped_games()[name].rl} <= sources


def test_the_manifest_the_findings_and_the_report_name_the_profile(results, tmp_path):
    assert (
        json.loads((results / "manifest.json").read_text())["config"]["profile"] == "as-published"
    )
    findings = {
        key.variant: load_finding(results / it.finding) for key, it in read_rows(results).items()
    }
    assert {finding.profile for finding in findings.values()} == {Profile.AS_PUBLISHED}
    assert findings["rlc-full"].source == published_games()["blackjack"].rl
    assert "end_at_illegal" not in findings["skipping"].differences
    assert (findings["rlc-full"].sanitizer, findings["skipping"].sanitizer) == ("none", "address")
    page = gamefuzz.write_report(results, tmp_path).page.read_text()
    assert "<title>Fuzzing report: mine (profile as-published)</title>" in page


def test_its_findings_replay_as_moves(results):
    for trial in read_rows(results).values():
        assert "Reproduced" in str(gamefuzz.replay(results / trial.finding))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("as-published", "as-described", "profile was as-published and is now as-described"),
        ("trials: 1", "differences: {unread_tail: off}", "now as-published, without unread_tail"),
        ("end_at_illegal: off", "end_at_illegal: on", "skipping: end_at_illegal was not set"),
    ],
)
def test_resuming_across_profiles_or_switches_is_refused(results, tmp_path, old, new, cause):
    with pytest.raises(InputError, match=cause):
        gamefuzz.run(load(tmp_path, CONFIG.replace(old, new)), results)


def test_a_bundle_keeps_the_profile_and_the_switches(results, tmp_path):
    gamefuzz.write_bundle(results, tmp_path / "mine.tar.gz")
    checked = gamefuzz.verify_bundle(tmp_path / "mine.tar.gz", replay=True, rerun=2)
    assert checked.ok, str(checked)
    restored = load(results.parent, config_text(load_manifest(results).config), "restored")
    original = load(tmp_path, CONFIG)
    assert [it.variant for it in restored.cells()] == [it.variant for it in original.cells()]


@pytest.mark.parametrize(
    ("name", "profile", "is_moved"),
    [
        ("quick", "as-published", True),
        ("quick", "as-described", False),
        ("mine", "as-published", False),
    ],
)
def test_make_experiments_moves_aside_only_a_quick_run_of_the_other_profile(
    tmp_path, name, profile, is_moved
):
    write_results(tmp_path / "results" / name, [row("rlc-full", 1, "timeout", 10, 5)])
    load(tmp_path, f"profile: {profile}\ngames: blackjack", name)
    command = [sys.executable, shipped("scripts/run_options.py"), f"{name}.yaml"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert said.stdout.split() == ["--fresh"] * is_moved
    assert ("results/quick was run as-described" in said.stderr) == is_moved


@pytest.mark.parametrize("variant", THESIS_VARIANTS, ids=lambda variant: variant.name)
@pytest.mark.parametrize("name", ["reproduction", "as-published"])
def test_each_profile_repeats_its_committed_exec_counts(builds, name, variant):
    experiment = replace(load_experiment(name), cap_seconds=600)
    rows = read_rows(shipped("results/published") / name).values()
    finds = [it for it in rows if it.variant == variant.name and it.outcome == "found"]
    finds = [it for it in finds if it.seconds < 10]
    cells = {cell.game.name: cell for cell in experiment.cells() if cell.label == variant.name}
    assert finds
    for game in {find.game for find in finds}:
        # A find of about half a second is quick, and has taken thousands of turns to get there.
        find = min((it for it in finds if it.game == game), key=lambda it: abs(it.seconds - 0.5))
        cell = cells[game]
        target = build_target(builds, cell.game, cell.variant, plugins.engines().parts[cell.engine])
        again = run_trial(target, cell, experiment, find.depth, find.trial)
        assert (again.execs, again.moves) == (find.execs, find.moves), find.key
