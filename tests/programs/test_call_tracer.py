"""The tracer, on a server whose data flow is known by construction, and on the real phones."""

import math
from collections import Counter
from dataclasses import replace

import pytest

from gamefuzz.analysis.becker import entropy, power
from gamefuzz.errors import InputError
from gamefuzz.model.programs import shipped_programs
from gamefuzz.model.tracing import ROOT, Use
from gamefuzz.targets.programs.traced import TracedTree, traced_program
from support.programs import send, server_program

SAY = b"SAY alice 42 red,red,green"
WHOLE, VERB, NAME, NUMBER = (0, 26), (0, 3), (4, 9), (10, 12)
# What say() in server.c does with that message: the calls at each backtrace.
BACKTRACES = [
    [("memcpy", Use.COPIED, (WHOLE,), b"")],  # In the receiving thread; the rest are the worker's.
    [("strcmp", Use.COMPARED, (VERB,), b"SAY")],
    [("strdup", Use.COPIED, (NAME,), b"")],
    [("snprintf", Use.COPIED, (NAME,), b""), ("snprintf", Use.COPIED, (NUMBER,), b"")],
    [("strlen", Use.SEARCHED, (NAME, NUMBER), b"")],  # Of what snprintf wrote.
    [("strtol", Use.CONVERTED, (NUMBER,), b"")],
    [("strchr", Use.SEARCHED, (span,), b",") for span in ((13, 17), (17, 21), (21, 26))],
    [("strlen", Use.SEARCHED, (NAME,), b"")],  # measure(), from the loop.
    [("strlen", Use.SEARCHED, (NAME,), b"")],  # The same call, with another caller two frames up.
    [("strcpy", Use.COPIED, (NAME,), b"")],
    [("strlen", Use.SEARCHED, ((6, 9),), b"")],  # Two of the name's bytes were overwritten.
]


def by_backtrace(trace):
    groups = {}
    for call in trace.calls:
        groups.setdefault(call.backtrace, []).append(call[1:5])
    return sorted(groups.values())


def test_taint_entropy_and_power_are_those_of_the_servers_source(builds):
    trace = send(builds, server_program(builds), SAY)
    assert by_backtrace(trace) == sorted(BACKTRACES)
    # snprintf saw two values. strchr saw "red," twice and "green", which is two as well.
    assert Counter(trace.counts) == {1: 9, 2: 2}
    assert entropy(trace.counts) == pytest.approx(9 / 13 * math.log2(13) + 4 / 13 * math.log2(6.5))
    assert power(trace.counts) == pytest.approx(math.sqrt(17))
    assert (trace.replies, trace.bug, trace.is_whole) == ((b"0.5 alice   |   42",), None, True)
    # The name is copied by hand once. Two of its bytes are in 7 tainted calls, and three in 8.
    assert trace.reached == 1
    assert trace.followed == pytest.approx((21 + 2 * 7 / 8 + 3 * 8 / 9) / 26)


def test_a_nodes_rank_is_the_number_of_backtraces_that_its_bytes_reach(builds, tmp_path):
    (tmp_path / "seed").write_bytes(SAY)
    program = server_program(builds, seeds=(tmp_path / "seed",))
    (tree,) = traced_program(builds, program, len(SAY)).grammar.seeds
    ranks = {}
    for (rank, path, _), _ in TracedTree.of(tree, send(builds, program, SAY)).nodes():
        ranks.setdefault(path, []).append(rank)
    wanted = {ROOT: [11], "verb": [2], "name": [8], "number": [4], "list": [2], "item": [2, 2, 2]}
    assert {path: ranks[path] for path in wanted} == wanted


def test_retainting_finds_the_copy_that_was_made_by_hand(builds):
    trace = send(builds, server_program(builds, retaint=True), SAY)
    found = [("strcasecmp", Use.COMPARED, (NAME,), b"bob")]
    assert by_backtrace(trace) == sorted([*BACKTRACES, found])


def test_backtraces_repeat_under_address_randomisation(builds):
    program = server_program(builds)
    randomised = replace(program, command=("setarch", "x86_64", *program.command))
    assert send(builds, randomised, SAY).calls == send(builds, program, SAY).calls


def test_labels_move_with_memory_and_go_when_it_is_cleared_or_freed(builds):
    text = bytes(range(65, 91)) * 200  # It crosses a page.
    trace = send(builds, server_program(builds), b"MOVE " + text)
    assert trace.replies == (b"reused",)
    compared = {call.operand: call.spans for call in trace.calls if call.use is Use.COMPARED}
    assert compared == {b"moved": ((5, 7), (5, 5 + len(text))), b"cl": ((6, 7),), b"one": ((7, 8),)}


def test_threads_that_call_at_once_lose_nothing(builds):
    size = 8 + 3000
    trace = send(builds, server_program(builds), b"THREADS ".ljust(size, b"x"))
    spans = sorted(call.spans for call in trace.calls if call.function == "strlen")
    assert spans == [((start, size),) for start in range(8, size)]
    assert sorted(trace.counts) == [1, 1, 3000]


def test_a_program_that_the_library_cannot_enter_is_refused(builds):
    with pytest.raises(InputError, match="dynamically linked glibc"):
        send(builds, server_program(builds, link=("-static",)), SAY)


@pytest.mark.parametrize("name", ["linphone", "baresip", "twinkle"])
def test_a_phone_answers_each_seed_and_its_trace_holds_the_call_id(builds, name):
    phone = shipped_programs()[name]
    assert phone.seeds
    for seed in phone.seeds:
        message = b"\r\n".join([*seed.read_bytes().splitlines(), b""])
        trace = send(builds, phone, message)
        wanted = b"180" if message.startswith(b"INVITE") else b"200"
        assert wanted in [reply.split()[1] for reply in trace.replies]
        assert (trace.bug, trace.is_whole) == (None, True)
        start = message.index(b"Call-ID: ") + len(b"Call-ID: ")
        ends = (message.index(b"@", start), message.index(b"\r", start))
        assert any(call.spans == ((start, end),) for call in trace.calls for end in ends)
        if name == "baresip":
            assert send(builds, phone, message).calls == trace.calls
