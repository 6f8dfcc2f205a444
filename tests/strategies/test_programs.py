import csv
import pickle
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import gamefuzz
from gamefuzz.build.host import find_clang
from gamefuzz.errors import InputError
from gamefuzz.model.limits import Limits
from gamefuzz.model.programs import shipped_programs
from gamefuzz.model.tracing import Conditions, Use
from gamefuzz.paths import shipped
from gamefuzz.storage.campaigns import JOURNAL, load_campaigns
from gamefuzz.targets.programs.traced import traced_program
from gamefuzz.workflows.strategies.campaign import CampaignPlan, run_campaign
from gamefuzz.workflows.strategies.nodes import NodeList
from gamefuzz.workflows.strategies.serving import open_tracer
from gamefuzz.workflows.strategies.strategies import CHOOSERS, CampaignState
from gamefuzz.workflows.strategies.templates import read_template

pytestmark = pytest.mark.xdist_group("strategies")

STORE = Path(__file__).with_name("store")
FORMAT_2 = Path(__file__).with_name("format_2")
CONDITIONS = Conditions(1, Limits(None, 25, 2048), 1)


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    server = tmp_path_factory.mktemp("store") / "store"
    subprocess.run([find_clang(), "-fno-builtin", STORE / "store.c", "-o", server], check=True)
    store = {"command": [server], "port": 7000, "seeds": STORE / "set.txt"}
    store |= {"grammar": STORE / "store.abnf", "start": "command"}
    return {
        "trials": 1,
        "strategies": {"messages": 8, "use": ["II.b", "IV"]},
        "programs": {"store": store, "again": store | {"retaint": True}},
    }


@pytest.fixture(scope="module")
def finished(config, tmp_path_factory):
    return gamefuzz.measure_strategies(config, tmp_path_factory.mktemp("programs"), jobs=2)


def table(report, name):
    return list(csv.reader((report.page.parent / f"tables/{name}.csv").read_text().splitlines()))


def test_ranks_uses_and_choices_are_those_worked_out(builds, config):
    """strncmp gets `SET `, strchr `colour `, and strlen ` 42`."""
    program = gamefuzz.load_experiment(config).programs[0].program
    target = pickle.loads(pickle.dumps(traced_program(builds, program, 100)))
    with open_tracer(target.relocated(target.binaries), CONDITIONS) as tracer:
        traced = tracer.trace(*tracer.grammar.first_messages(Random(1)))
    places = {path: place for (_, path, _), place in traced.nodes()}
    assert {path: rank for (rank, path, _), _ in traced.nodes()} == {
        "": 3,
        "verb": 1,
        "key": 1,
        "value": 1,
    }
    verb = places["verb"]
    assert (traced.uses(verb), traced.operands(verb)) == ([Use.COMPARED], (b"SET ",))
    state = CampaignState(NodeList(), {}, Random(1))
    state.nodes.add(traced)
    choices = [CHOOSERS["IV"](state) for _ in range(60)]
    assert {(it.mutation, it.near) for it in choices if it.node.path == "key"} == {
        ("boundary", (b" ",)),
        ("own_rule", (b" ",)),
    }


def test_programs_get_the_whole_report_with_retainting_labelled(finished):
    campaigns = load_campaigns(finished.folder)
    assert (len(campaigns.rows), campaigns.pending) == (2 * (2 + 3), [])
    for row in campaigns.rows.values():
        assert (row.power[0], row.reach.followed[0]) == (pytest.approx(3**0.5), 1)
        assert (len(row.reach.followed), sum(sum(it.values()) for it in row.played)) == (8, 7)
    assert table(finished, "payoff-power")[0] == ["strategy", "store", "again_re_tainted"]
    taints = [row[2:4] for row in table(finished, "programs")[1:]]
    assert taints == [["copies only", "100"], ["re-tainted by content", "100"]]
    assert {row[2] for row in table(finished, "paper-claims")[1:]} == {"not enough data"}
    assert len(list(finished.page.parent.glob("figures/*.png"))) == 6


def test_a_crash_is_saved_and_replays(finished):
    bugs = [bug for row in load_campaigns(finished.folder).rows.values() for bug in row.bugs]
    assert {bug.kind for bug in bugs} == {"crash"}
    assert gamefuzz.replay(finished.folder / bugs[0].finding).exit_code == 1


def test_a_torn_run_resumes_unless_its_messages_would_differ(
    config, finished, tmp_path, monkeypatch
):
    monkeypatch.setattr(
        "gamefuzz.workflows.strategies.measure.write_strategies_report", lambda *_: None
    )
    copy = shutil.copytree(finished.folder, tmp_path / "out")
    (copy / JOURNAL).write_bytes((copy / JOURNAL).read_bytes()[:-700])
    shorter = config | {"strategies": config["strategies"] | {"max_bytes": 99}}
    with pytest.raises(InputError, match=r"store, its .*max_bytes or the tracer has changed"):
        gamefuzz.measure_strategies(shorter, copy)
    assert load_campaigns(copy).pending
    gamefuzz.measure_strategies(config, copy, jobs=1)
    old, new = (load_campaigns(it).rows.values() for it in (finished.folder, copy))
    assert [it.model_dump(exclude={"seconds"}) for it in new] == [
        it.model_dump(exclude={"seconds"}) for it in old
    ]


@pytest.mark.parametrize(
    ("keys", "error"),
    [
        ({"command": "false"}, "store did not get ready"),
        ({"seeds": [STORE / "set.txt"] * 8}, "8 seeds, which would fill a campaign"),
        ({"seeds": STORE / "store.c"}, "store.c:1: does not follow command"),
    ],
)
def test_a_program_that_cannot_be_measured_leaves_no_folder(config, tmp_path, keys, error):
    programs = {"store": config["programs"]["store"] | keys}
    with pytest.raises(InputError, match=error):
        gamefuzz.measure_strategies(config | {"programs": programs}, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_seed_over_the_limit_is_refused(builds):
    with pytest.raises(InputError, match=r"invite.sip has 499 bytes, and a message at most 400"):
        traced_program(builds, shipped_programs()["baresip"], 400)


def test_format_2_still_opens():
    campaigns = load_campaigns(FORMAT_2)
    programs = [game.program for game in campaigns.manifest.games.values()]
    assert [(it.version, it.retaint) for it in programs] == [
        ("1.0.0-4+b3", False),
        ("1.0.0-4+b3", True),
    ]
    assert campaigns.rows["baresip", 1, "III", 1].reach.followed == (0.507, 0.598, 0.598, 0.598)
    assert gamefuzz.solve_equilibrium(FORMAT_2).table.targets == ("baresip", "again (re-tainted)")


def test_a_seed_decides_a_campaign_on_baresip(builds):
    target = traced_program(builds, shipped_programs()["baresip"], 2048)
    template = read_template(target.prepared.program.template, target.paths)
    plan = CampaignPlan((dict.fromkeys(CHOOSERS, 1),), 15, template, 1)

    def scores(plan):
        with open_tracer(target, CONDITIONS) as tracer:
            campaign = run_campaign(tracer, plan)
        return campaign.entropies, campaign.powers

    assert scores(plan) == scores(plan) != scores(replace(plan, seed=2))


def test_the_published_run_is_the_whole_of_its_config():
    published, experiment = (
        load_campaigns(shipped("results/published/sip")),
        gamefuzz.load_experiment("sip"),
    )
    trials = {name: game.trials for name, game in published.manifest.games.items()}
    assert trials == {entry.program.name: entry.trials for entry in experiment.programs}
    assert (len(published.rows), published.pending) == (3 * 8 * (6 + 4), [])
    assert {len(row.power) for row in published.rows.values()} == {experiment.strategies.messages}
