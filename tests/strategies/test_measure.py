import json
import math
import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

import gamefuzz
from gamefuzz.analysis.becker import Payoff
from gamefuzz.analysis.becker.games import agreement
from gamefuzz.errors import GamefuzzError, InputError
from gamefuzz.storage.campaigns import JOURNAL, MANIFEST, Campaigns, load_campaigns, open_campaigns
from gamefuzz.storage.findings import load_finding
from support.cluster import Cluster

pytestmark = pytest.mark.xdist_group("strategies")

GAMES = Path(__file__).with_name("games")
FORMAT_1 = Path(__file__).with_name("format_1")


def configure(folder, games=None, trials=2, **strategies):
    config = {
        "trials": trials,
        "strategies": {"messages": 20, "max_moves": 12, "mix": {"I.a": 1, "IV": 3}, **strategies},
        "games": games or {"tic_tac_toe": {}, "known": {"rl": str(GAMES / "known.rl")}},
    }
    (folder / "small.yaml").write_text(json.dumps(config))
    return folder / "small.yaml"


def timeless(folder):
    rows = load_campaigns(folder).rows
    return {key: row.model_dump(exclude={"seconds"}) for key, row in rows.items()}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("strategies")
    return gamefuzz.measure_strategies(configure(folder), folder / "out")


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished.folder, tmp_path / "out")


def test_every_strategy_and_mix_is_played(finished):
    campaigns = load_campaigns(finished.folder)
    mixes = campaigns.manifest.mixes
    assert (len(campaigns.rows), campaigns.pending) == (2 * 2 * (6 + 4), [])
    assert mixes["given mix"] == ({"I.a": 0.25, "IV": 0.75},)
    assert mixes["two-phase"] == mixes["entropy mix"] + mixes["power mix"]
    for payoff in ("entropy", "power"):
        fuzzer = gamefuzz.solve_equilibrium(finished.folder, payoff=payoff).equilibrium.fuzzer
        played = dict.fromkeys(fuzzer, 0) | mixes[f"{payoff} mix"][0]
        assert played == pytest.approx(fuzzer, abs=1e-6)


def test_the_report_has_the_papers_table_and_figures(finished):
    report = finished.page.parent
    assert {path.stem for path in report.glob("figures/*.png")} == {
        f"{figure}-{payoff}"
        for figure in ("payoff", "best", "distribution")
        for payoff in ("entropy", "power")
    }
    rows = load_campaigns(finished.folder).trials(("tic_tac_toe", 1), "I.a")
    mean = sum(max(row.power) / math.log2(20) for row in rows) / 2
    name, first, _ = (report / "tables/payoff-power.csv").read_text().split("\n")[1].split(",")
    assert (name, float(first)) == ("I.a", pytest.approx(mean))
    assert "Without a template for known" in finished.page.read_text()


def test_each_bug_is_saved_and_replays(finished):
    rows = load_campaigns(finished.folder).rows.values()
    bugs = {bug.kind: bug for row in rows for bug in row.bugs}
    assert set(bugs) == {"planted_bug", "assertion"}
    for bug in bugs.values():
        assert gamefuzz.replay(finished.folder / bug.finding).exit_code == 1


def test_a_torn_run_resumes_to_the_same_results(finished, copy):
    content = (copy / JOURNAL).read_bytes()
    (copy / JOURNAL).write_bytes(content[: len(content) // 3])
    assert load_campaigns(copy).pending
    gamefuzz.measure_strategies(configure(copy.parent), copy)
    assert timeless(copy) == timeless(finished.folder)
    assert (copy / JOURNAL).read_bytes().startswith(content[: len(content) // 4])


def test_a_cluster_gives_the_same_campaigns_and_findings(finished, tmp_path):
    out = tmp_path / "out"
    with closing(Cluster(tmp_path / "cluster")) as cluster:
        cluster.add_worker("only")
        command = [sys.executable, "-m", "gamefuzz", "strategies", configure(tmp_path)]
        options = ["--out", out, "--scheduler", cluster.address, "--jobs", "1"]
        subprocess.run([*command, *options], check=True, timeout=600)
    assert len(list((cluster.folder / "only/binaries").iterdir())) == 2
    assert timeless(out) == timeless(finished.folder)
    paths = [bug.finding for row in load_campaigns(out).rows.values() for bug in row.bugs]
    assert paths
    for path in paths:
        assert load_finding(out / path) == load_finding(finished.folder / path)


def test_campaigns_of_an_old_mix_are_left_out(finished):
    campaigns = load_campaigns(finished.folder)
    mixes = campaigns.manifest.mixes | {"given mix": ({"III": 1.0},)}
    manifest = campaigns.manifest.model_copy(update={"mixes": mixes})
    pending = Campaigns.of(manifest, list(campaigns.rows.values())).pending
    assert [key.player for key in pending] == ["given mix"] * 4


def test_an_incomparable_resume_is_refused_and_loses_nothing(copy):
    before = {name: (copy / name).read_bytes() for name in (JOURNAL, MANIFEST)}
    (copy.parent / "t.yaml").write_text("fields: [mark]")
    (copy.parent / "known.rl").write_text((GAMES / "known.rl").read_text().replace("10", "11"))
    games = {"tic_tac_toe": {"template": "t.yaml"}, "known": {"rl": "known.rl"}}
    changes = "messages was 20 and is now 21; the template of tic_tac_toe .*; known, its driver"
    with pytest.raises(InputError, match=changes):
        gamefuzz.measure_strategies(configure(copy.parent, games, messages=21), copy)
    assert before == {name: (copy / name).read_bytes() for name in before}


def test_fresh_moves_results_aside_and_a_second_writer_is_refused(copy):
    manifest = load_campaigns(copy).manifest
    with open_campaigns(copy, manifest, fresh=True) as store:
        assert (len(load_campaigns(store.moved_to).rows), store.campaigns.rows) == (40, {})
        with (
            pytest.raises(GamefuzzError, match="another run"),
            open_campaigns(copy, manifest, fresh=False),
        ):
            pass


def test_other_folders_and_games_are_refused(tmp_path):
    with pytest.raises(InputError, match="not a strategies folder"):
        gamefuzz.measure_strategies(configure(tmp_path), tmp_path)
    with pytest.raises(InputError, match="--jobs must be at least 1"):
        gamefuzz.measure_strategies(configure(tmp_path), tmp_path / "o", jobs=0)
    with pytest.raises(InputError, match="needs a RuleBook game"):
        gamefuzz.measure_strategies(
            configure(tmp_path, {"go": {"openspiel": "go"}}), tmp_path / "o"
        )


def test_an_interrupt_leaves_no_process(tmp_path):
    config = configure(tmp_path, {"tic_tac_toe": {}}, messages=1_000_000)
    command = [sys.executable, "-m", "gamefuzz", "strategies", config, "--out", tmp_path / "out"]

    def tracers():
        tasks = Path(f"/proc/{process.pid}/task")
        return [pid for each in tasks.glob("*/children") for pid in each.read_text().split()]

    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            while not ((tmp_path / "out" / JOURNAL).exists() and (started := tracers())):
                assert process.poll() is None
                time.sleep(0.1)
            process.send_signal(signal.SIGTERM)
            assert process.wait(300) == 130
        finally:
            process.kill()
    assert not any(Path("/proc", pid).exists() for pid in started)


def test_format_1_still_opens(tmp_path):
    """Three strategies whose best powers are 8, 4 and 2, and whose bugs come in that order."""
    solution = gamefuzz.solve_equilibrium(FORMAT_1, payoff="power")
    assert solution.table.payoffs.tolist() == [[1], [0.5], [0.25]]
    # Entropies of 1, 2 and 4 make that 1.25, 1 and 1.25.
    assert gamefuzz.solve_equilibrium(FORMAT_1).table.payoffs.tolist() == [[1], [0.8], [1]]
    campaigns = load_campaigns(FORMAT_1)
    assert agreement(campaigns, Payoff.POWER) == [1]
    assert agreement(campaigns, Payoff.ENTROPY) == [-1]
    assert "2 of 3 campaigns found a bug" in gamefuzz.write_report(FORMAT_1, tmp_path).headlines


def test_format_1_still_resumes(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "out")
    old = load_campaigns(folder)
    games = {"nim": old.manifest.games["nim"].model_copy(update={"trials": 2})}
    grown = old.manifest.model_copy(update={"games": games})
    with open_campaigns(folder, grown, fresh=False) as store:
        for key in store.campaigns.pending:
            store.append(old.rows[key._replace(trial=1)].model_copy(update={"trial": 2}))
    assert len(load_campaigns(folder).rows) == 6
    assert (folder / JOURNAL).read_bytes().startswith((FORMAT_1 / JOURNAL).read_bytes())


def test_a_newer_format_and_a_damaged_row_are_named(copy):
    (copy / JOURNAL).write_bytes(b"{}\n" + (copy / JOURNAL).read_bytes())
    with pytest.raises(InputError, match=r"jsonl:1: this row is damaged"):
        load_campaigns(copy)
    (copy / MANIFEST).write_text('{"format": 3}')
    with pytest.raises(InputError, match="upgrade gamefuzz"):
        load_campaigns(copy)


@pytest.mark.parametrize("change", [{"seed": 1}, {"power": [1, float("nan")]}])
def test_a_row_of_another_run_or_without_a_number_is_refused(copy, change):
    lines = (copy / JOURNAL).read_text().splitlines()
    lines.append(json.dumps(json.loads(lines[0]) | change))
    (copy / JOURNAL).write_text("\n".join(lines) + "\n")
    with pytest.raises(InputError, match=f"jsonl:{len(lines)}: this row is damaged"):
        load_campaigns(copy)
