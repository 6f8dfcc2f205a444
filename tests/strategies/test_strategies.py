from collections import Counter
from random import Random

import pytest

from gamefuzz.config.experiment import GameEntry
from gamefuzz.errors import InputError
from gamefuzz.model.games import scalable_games
from gamefuzz.model.strategies import STRATEGIES
from gamefuzz.model.tracing import Mutation
from gamefuzz.paths import shipped
from gamefuzz.storage.campaigns import load_campaigns
from gamefuzz.targets.rulebook.tracing.taint import MoveStatus
from gamefuzz.workflows.strategies.campaign import CampaignPlan, run_campaign, traced_messages
from gamefuzz.workflows.strategies.mutations import mutated
from gamefuzz.workflows.strategies.nodes import GROUP_SIZE, Node, NodeList
from gamefuzz.workflows.strategies.strategies import CHOOSERS, CampaignState
from gamefuzz.workflows.strategies.templates import default_template, read_template, template_path

PUT = "put {guarded: 3, stored: 4, unused: 5}"


def traced(tracer, *moves):
    return tracer.trace(tuple(map(tracer.syntax.read, moves)))


def situation(tracer, *moves, template=None):
    nodes = NodeList()
    nodes.add(traced(tracer, *moves))
    return CampaignState(nodes, template or default_template(tracer.syntax.rules), Random(1))


def path(choice):
    return choice.node.path or "trace"


def mutants(tracer, moves, index, name, mutation, count=200):
    whole = traced(tracer, *moves)
    subtrees = tracer.syntax.parse(whole.message[index]).subtrees
    node = Node(whole, next(((index, each) for each in subtrees if each.path == name), None), name)
    random = Random(1)
    return [mutated(tracer.grammar, random, node, mutation) for _ in range(count)]


def plan(tracer, *phases, messages=40, seed=1):
    return CampaignPlan(phases, messages, default_template(tracer.syntax.rules), seed)


def test_the_config_knows_every_strategy():
    assert tuple(CHOOSERS) == tuple(STRATEGIES)


@pytest.mark.parametrize("name", STRATEGIES)
def test_only_memory_removes_the_chosen_node(known, name):
    state = situation(known, PUT, "look")
    assert len(state.nodes) == 6
    CHOOSERS[name](state)
    assert len(state.nodes) == (5 if name in ("I.b", "II.b") else 6)


def test_greedy_stays_at_the_top_and_memory_works_its_way_down(known):
    state = situation(known, PUT, "look")
    assert {path(CHOOSERS["I.a"](state)) for _ in range(50)} == {"trace", "put"}
    order = [path(CHOOSERS["I.b"](state)) for _ in range(4)]
    assert (set(order[:2]), order[2:]) == ({"trace", "put"}, ["put.stored", "put.guarded"])


def test_probabilistic_choice_is_in_proportion_to_rank(known):
    state = situation(known, PUT, "look")
    drawn = Counter(path(CHOOSERS["II.a"](state)) for _ in range(9000))
    expected = {"trace": 3000, "put": 3000, "put.stored": 2000, "put.guarded": 1000}
    assert drawn == pytest.approx(expected, abs=150)


def test_a_template_limits_fields_and_mutations(known):
    state = situation(known, PUT, "look", template={"put.unused": (Mutation.REPEAT,)})
    choices = [CHOOSERS["III"](state) for _ in range(20)]
    assert {(path(each), each.mutation) for each in choices} == {("put.unused", "repeat")}


def test_the_use_of_a_value_chooses_its_mutation(known):
    state = situation(known, PUT)
    choices = [CHOOSERS["IV"](state) for _ in range(100)]
    assert {(path(each), each.mutation, each.near) for each in choices} == {
        ("put.guarded", "boundary", (10,)),
        ("put.guarded", "own_rule", (10,)),
        ("put.stored", "repeat", ()),
        ("put.stored", "own_rule", ()),
    }
    bounded = (each for each in choices if each.mutation == "boundary")
    tried = {mutated(known.grammar, state.random, *each)[0].values[0] for each in bounded}
    assert tried == {9, 10, 11}


def test_the_node_list_stays_bounded(known):
    nodes, message = NodeList(), traced(known, PUT)
    for _ in range(2 * GROUP_SIZE):
        nodes.add(message)
    assert len(nodes) == 5 * GROUP_SIZE


def test_the_four_mutations(open_tracer):
    moves = ["mark {x: 1, y: 2}", "mark {x: 0, y: 0}"]
    with open_tracer("tic_tac_toe", max_moves=40) as tracer:
        first, second = map(tracer.syntax.read, moves)
        made = {each: mutants(tracer, moves, 0, "mark.x", each) for each in Mutation}
        games = mutants(tracer, moves, 0, "trace", Mutation.OWN_RULE, 20)
        assert {status for game in games for status in tracer.trace(game).statuses} == {2}
        off_board = (first._replace(values=(255, 2)), second)
        assert tracer.trace(off_board).statuses == (MoveStatus.ILLEGAL, MoveStatus.PLAYED)
    for message in made.pop(Mutation.REPEAT):
        assert 17 <= len(message) <= 40
        assert (set(message[:-1]), message[-1]) == ({first}, second)
    assert {(m[0].values[1], m[1:]) for each in made.values() for m in each} == {(2, (second,))}
    xs = {mutation: {m[0].values[0] for m in each} for mutation, each in made.items()}
    assert xs[Mutation.OWN_RULE] == {0, 1, 2}
    assert xs[Mutation.BOUNDARY] >= {-1, 0, 0xFF, 2**63 - 1, -(2**63)}
    assert len(xs[Mutation.OTHER_RULE]) > 20
    assert all(-128 <= x < 128 for x in xs[Mutation.OTHER_RULE])
    assert min(map(len, games)) >= 5


def test_another_rule_for_a_move_is_another_action(known):
    made = mutants(known, [PUT], 0, "put", Mutation.OTHER_RULE, 30)
    assert {known.syntax.name(message[0].action) for message in made} == {"look", "poke"}


@pytest.mark.parametrize("name", STRATEGIES)
def test_every_mutant_of_every_shape_is_a_valid_move(open_tracer, name):
    with open_tracer("shapes") as tracer:
        for _, _, each in traced_messages(tracer, plan(tracer, {name: 1}, messages=80)):
            assert each.bug is None
            assert len(each.message) <= 12
            for move in each.message:
                assert tracer.syntax.read(tracer.syntax.text(move)) == move


@pytest.mark.parametrize("name", STRATEGIES)
def test_a_seed_decides_a_campaign(open_tracer, name):
    def run(seed):
        with open_tracer("crazy_eights", depth=8) as tracer:
            return run_campaign(tracer, plan(tracer, {name: 1}, seed=seed))

    assert run(1) == run(1) != run(2)


@pytest.mark.parametrize(
    ("game", "player"),
    [("blackjack", "two-phase"), ("tic_tac_toe", "IV"), ("crazy_eights", "II.b")],
)
def test_a_published_campaign_repeats(open_tracer, game, player):
    published = load_campaigns(shipped("results/published/strategies"))
    settings, measured = published.manifest.settings, published.manifest.games[game]
    row = published.rows[game, measured.depths[-1], player, 1]
    with open_tracer(game, row.depth, settings.hang_limit, settings.max_moves) as tracer:
        entry = GameEntry(scalable_games()[game], (1,), 1)
        template = read_template(template_path(entry), tracer.syntax.rules)
        again = CampaignPlan(row.phases, settings.messages, template, row.seed)
        campaign = run_campaign(tracer, again)
    assert tuple(round(score, 6) for score in campaign.entropies) == row.entropy
    assert tuple(round(score, 6) for score in campaign.powers) == row.power


def test_a_campaign_draws_from_each_phase_in_turn(known):
    phases = {"II.b": 0.1, "III": 0.9}, {"IV": 1}
    first, second = run_campaign(known, plan(known, *phases, messages=800)).played
    assert first == pytest.approx({"II.b": 40, "III": 359}, abs=20)
    assert (sum(first.values()), second) == (399, {"IV": 400})


@pytest.mark.parametrize(
    "game", [g for g in scalable_games().values() if g.rl], ids=lambda g: g.name
)
def test_every_shipped_game_has_a_template_that_plays(open_tracer, game):
    with open_tracer(game.name, depth=2, max_moves=20) as tracer:
        template = read_template(template_path(GameEntry(game, (1,), 1)), tracer.syntax.rules)
        campaign = run_campaign(tracer, CampaignPlan([{"III": 1}], 30, template, 1))
    assert len(set(campaign.powers)) > 1


@pytest.mark.parametrize(
    "text",
    [
        "fields:\n  put.stored: [repeat]\n  look:\n",
        "\ufeffFields:\r\n- Put.Stored: Repeat\r\n- look\r\n",
    ],
)
def test_templates_are_read_as_people_type_them(known, tmp_path, text):
    (tmp_path / "t.yaml").write_bytes(text.encode())
    template = read_template(tmp_path / "t.yaml", known.syntax.rules)
    assert template == {"put.stored": (Mutation.REPEAT,), "look": tuple(Mutation)}


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("fields:\n  look:\n  put.stord:\n", r"t.yaml:3: .*did you mean put.stored"),
        ("fields:\n  look: [repaet]\n", r"t.yaml:2: .*did you mean repeat"),
        ("fields: []", "is empty"),
        ("fields: [[look]]", "write each field"),
        ("", "needs the key `fields`"),
    ],
)
def test_a_wrong_template_is_refused(known, tmp_path, text, error):
    (tmp_path / "t.yaml").write_text(text)
    with pytest.raises(InputError, match=error):
        read_template(tmp_path / "t.yaml", known.syntax.rules)
