import math
import os
import signal
from pathlib import Path

import pytest

from gamefuzz.analysis.becker import entropy, final_payoff, power, running_payoff
from gamefuzz.model.tracing import Cancelled, Use
from gamefuzz.targets.rulebook.tracing.taint import MoveStatus


def trace(tracer, *moves):
    return tracer.trace(tuple(map(tracer.syntax.read, moves)), detailed=True)


def put(guarded, stored):
    return f"put {{guarded: {guarded}, stored: {stored}, unused: 5}}"


@pytest.fixture
def sites(traced_game):
    return traced_game("known").sites


def leaf(traced, move, number):
    return move, traced.parsed[move].leaves[number]


def flows(sites, traced, move, leaf):
    """The values that a leaf led to, by the functions and the use of each backtrace."""
    links, reached = traced.details
    chains, found = [], {}
    for parent, site in zip(links[::2], links[1::2], strict=True):
        chains.append([*(chains[parent] if parent >= 0 else ()), sites[site]])
    for number, backtrace, value in zip(reached[::3], reached[1::3], reached[2::3], strict=True):
        if number == traced.starts[move] + leaf:
            found.setdefault(backtrace, set()).add(value)
    return {
        (tuple(site.function for site in chains[at] if site.function), chains[at][-1].use): values
        for at, values in found.items()
    }


def ranks(tracer, traced, move):
    subtrees = tracer.syntax.parse(traced.message[move]).subtrees
    return dict(zip([each.path for each in subtrees], traced.ranks(move, subtrees), strict=True))


def test_taint_ranks_entropy_and_power_are_those_worked_out(known, sites):
    traced = trace(known, put(3, 4), "look", put(30, 6), put(2, 7), put(3, 7))

    assert traced.statuses == (2, 2, MoveStatus.ILLEGAL, 2, 2)
    check = (("can_put", "is_small"), Use.COMPARED)
    assert flows(sites, traced, 0, 0) == {check: {3}}
    # Doubled, kept in the state, and met again by the next move.
    assert flows(sites, traced, 0, 1) == {
        (("put",), Use.WRITTEN): {8},
        (("look",), Use.READ): {8},
        (("look",), Use.COMPARED): {8},
    }
    assert flows(sites, traced, 0, 2) == {}
    assert flows(sites, traced, 2, 0) == {check: {30}}
    assert flows(sites, traced, 2, 1) == {}

    # can_put and is_small; put, passed_on, doubled and look; none.
    assert ranks(known, traced, 0) == {"put": 6, "put.guarded": 2, "put.stored": 4, "put.unused": 0}
    assert ranks(known, traced, 1) == {"look": 0}
    assert ranks(known, traced, 2) == {"put": 2, "put.guarded": 2, "put.stored": 0, "put.unused": 0}
    assert ranks(known, traced, 3)["put.stored"] == 3
    assert traced.root_rank == 6

    # The check saw 3, 30 and 2; the write 8 and 14; the read and the comparison 8.
    assert sorted(traced.counts) == [1, 1, 2, 3]
    shares = [3 / 7, 2 / 7, 1 / 7, 1 / 7]
    assert entropy(traced.counts) == pytest.approx(-sum(r * math.log2(r) for r in shares))
    assert power(traced.counts) == pytest.approx(math.sqrt(15))


def test_each_of_many_leaves_keeps_its_own_taint(known, sites):
    moves = [move for n in range(9) for move in (put(n, 100 + n), "look")]
    traced = trace(known, *moves)
    for n in range(9):
        assert list(flows(sites, traced, 2 * n, 0).values()) == [{n}]
        assert list(flows(sites, traced, 2 * n, 1).values()) == [{200 + 2 * n}] * 3
        assert flows(sites, traced, 2 * n, 2) == {}
    assert traced.counts == (9, 9, 9, 9)
    assert (entropy(traced.counts), power(traced.counts)) == (2, 18)


def test_overwritten_data_reaches_nothing_more(known, sites):
    traced = trace(known, put(1, 4), put(1, 4), "look")
    assert set(flows(sites, traced, 0, 1)) == {(("put",), Use.WRITTEN)}


def test_fields_are_nodes_and_an_index_is_a_use(known, sites):
    traced = trace(known, "poke {at: {row: 2, column: 7}}")
    expected = {"poke": 1, "poke.at": 1, "poke.at.row": 1, "poke.at.column": 0}
    assert ranks(known, traced, 0) == expected
    assert flows(sites, traced, 0, 0)[("poke",), Use.INDEXED] == {2}
    assert set(traced.operands(leaf(traced, 0, 0))) == {0, 4}


def test_moves_after_the_end_are_dropped(known):
    assert len(trace(known, put(1, 500), "look", put(1, 1)).message) == 2


def test_taint_follows_every_shape(open_tracer):
    with open_tracer("shapes") as tracer:
        traced = trace(
            tracer,
            "place {piece: {colour: red, size: 3, flags: [true, false]}, weight: 1}",
            'say {words: "%s", volume: 9.0}',
            "list {numbers: [5, 6, 7], extra: Int 3}",
        )
    used = [
        [Use.COMPARED in traced.uses(leaf(traced, move, at)) for at in range(count)]
        for move, count in enumerate([5, 2, 4])
    ]
    assert used == [[False, False, False, True, False], [True, True], [False, True, False, False]]


def test_an_unavailable_move_is_skipped(open_tracer):
    with open_tracer("blackjack") as tracer:
        traced = trace(tracer, "hit {index: 1}", "deal_player {index: 1}")
    assert traced.statuses == (MoveStatus.UNAVAILABLE, MoveStatus.PLAYED)
    assert ranks(tracer, traced, 0) == {"hit": 0, "hit.index": 0}


@pytest.mark.parametrize(
    ("action", "kind", "said"),
    [
        ("plant", "planted_bug", "planted"),
        ("insist", "assertion", "insisted"),
        ("divide", "crash", "Floating point"),
        ("spin", "hang", "did not end"),
        ("recurse", "crash", "stack overflow"),
        ("hoard", "out_of_memory", "memory"),
    ],
)
def test_a_bug_ends_its_message_and_spoils_no_other(open_tracer, action, kind, said):
    with open_tracer("faulty", hang_seconds=5) as tracer:
        calm = ["chat {go: 3}", f"{action} {{go: 2}}"]
        before, pid = trace(tracer, *calm), tracer.server.process.pid
        traced = trace(tracer, "chat {go: 3}", f"{action} {{go: 1}}", "chat {go: 4}")
        assert (traced.bug.kind, len(traced.message)) == (kind, 2)
        assert said in traced.bug.message
        assert ranks(tracer, traced, 1)[action] > 0
        assert before.bug is None
        assert trace(tracer, *calm) == before
        assert (tracer.server.process.pid == pid) == (kind != "crash")


def test_a_kill_from_outside_is_no_bug_and_no_process_is_left(open_tracer):
    with open_tracer("known") as tracer:
        before = trace(tracer, put(1, 2))
        os.kill(tracer.server.process.pid, signal.SIGSEGV)
        assert trace(tracer, put(1, 2)) == before
        pid = tracer.server.process.pid
    assert not Path(f"/proc/{pid}").exists()


def test_an_endless_move_can_be_cancelled(open_tracer):
    answers = iter([False] * 3)
    options = {"hang_seconds": 1e9, "cancelled": lambda: next(answers, True)}
    with open_tracer("faulty", **options) as tracer, pytest.raises(Cancelled):
        trace(tracer, "spin {go: 1}")


def test_the_payoff_is_the_running_maximum_over_log_t():
    scores = [3, 1, 6, 2]
    assert running_payoff(scores) == pytest.approx([3, 6 / math.log2(3), 3])
    assert final_payoff(scores) == 3
    assert (entropy([]), power([]), entropy([5])) == (0, 0, 0)
