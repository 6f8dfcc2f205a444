"""The call stack of a failure and what the game printed, through real targets of both kinds."""

import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from gamefuzz.model.games import Game, OpenSpielSource, RuleBookSource
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.places import SourceMap
from gamefuzz.targets.stacks import Frame, author_line, call_stack, plain_name
from gamefuzz.variants import VARIANTS

GAMES = Path(__file__).with_name("games")
MISHAPS = RuleBookSource(GAMES / "mishaps.rl")
MISBEHAVING = OpenSpielSource(GAMES / "misbehaving.cc")
RULEBOOK = replace(VARIANTS["rlc-no-precons"], debug=True)
OPENSPIEL = replace(VARIANTS["os-whitebox"], checks=frozenset({"undo"}), debug=True)
BOTH_MOVES = ["first {}", "second {}"]


def stack_of(target, replay, source):
    return call_stack(target.binary, replay.record.stack, SourceMap(source))


def comments(frames):
    """The comment that ends the line of each of the game's own frames, if it has one."""
    codes = (frame.place.code.replace("//", "#") for frame in frames if frame.place)
    return [code.rpartition("# ")[2] for code in codes if "# " in code]


def test_a_failure_in_the_standard_library_leads_down_to_the_authors_line(bench):
    source = RuleBookSource(GAMES / "stdlib_line.rl")
    target = bench.build(source, RULEBOOK)
    frames = stack_of(target, bench.play(target, ["end_turn {}"] * 2), source)
    assert [(each.function, Path(each.place.file).name, each.place.line) for each in frames] == [
        ("get", "vector.rl", 105),
        ("top", "stdlib_line.rl", 5),
        ("refill", "stdlib_line.rl", 8),
        ("play", "stdlib_line.rl", 17),
        ("end_turn", "stdlib_line.rl", 11),
    ]
    assert author_line(frames).code == "return deck[deck.size() - 1]"


def test_a_file_of_the_game_is_not_taken_for_its_namesake_in_a_library(bench):
    source = bench.write((GAMES / "stdlib_line.rl").read_text(), "vector.rl")
    target = bench.build(source, RULEBOOK)
    library, own, *_ = stack_of(target, bench.play(target, ["end_turn {}"] * 2), source)
    assert library.place.file == "stdlib/collections/vector.rl"
    assert own.place.file == str(source.path)


@pytest.mark.parametrize(
    ("fault", "ending", "lines"),
    [
        (1, Ending.ASSERTION, ["assertion", "caller"]),
        (2, Ending.ASSERTION, ["array", "caller"]),
        (3, Ending.ASSERTION, ["precondition", "caller"]),
        (4, Ending.SIGNAL, ["division", "caller"]),
        (5, Ending.SIGNAL, ["recursion"]),
        (6, Ending.ASSERTION, ["first call", "caller"]),
        (7, Ending.ASSERTION, ["second call", "caller"]),
    ],
)
def test_rulebook_stacks(bench, fault, ending, lines):
    target = bench.build(MISHAPS, RULEBOOK)
    replay = bench.play(target, BOTH_MOVES, fault)
    assert replay.record.ending is ending
    assert comments(stack_of(target, replay, MISHAPS)) == lines


def test_a_hang_has_a_stack(bench):
    target = bench.build(MISHAPS, RULEBOOK)
    replay = bench.play(target, BOTH_MOVES, 8, time_limit=1)
    assert replay.record.ending is Ending.CAP
    functions = [frame.function for frame in stack_of(target, replay, MISHAPS)]
    assert functions == ["misbehave", "play", "second"]


def test_a_function_has_its_frame_at_whichever_instruction_it_is_stopped(bench):
    binary, files = bench.build(MISHAPS, RULEBOOK).binary, SourceMap(MISHAPS)
    symbols = subprocess.check_output(["nm", "--print-size", binary], text=True).splitlines()
    start, size = (int(it, 16) for it in next(s for s in symbols if "misbehave" in s).split()[:2])
    frames = call_stack(binary, range(start, start + size), files)
    assert {frame.function for frame in frames} == {"misbehave"}
    assert {frame.place is None for frame in frames} == {False, True}


def test_a_sanitizers_report_has_a_stack_and_is_not_among_what_the_game_printed(bench):
    target = bench.build(MISHAPS, RULEBOOK, Sanitizer.ADDRESS)
    replay = bench.play(target, BOTH_MOVES, 9)
    assert replay.record.ending is Ending.SANITIZER
    assert "heap-use-after-free" in replay.record.message
    assert comments(stack_of(target, replay, MISHAPS)) == ["stale", "caller"]
    assert replay.seen.log == ""


def test_an_optimised_rulebook_game_has_no_lines(bench):
    target = bench.build(MISHAPS, "rlc-no-precons")
    replay = bench.play(target, BOTH_MOVES, 6)
    assert replay.record.stack
    assert stack_of(target, replay, MISHAPS) == (Frame("play", None),)


def test_what_a_game_printed_before_it_failed_is_kept(bench):
    target = bench.build(RuleBookSource(GAMES / "prints.rl"), "rlc-no-precons")
    replay = bench.play(target, ["add {n: 3}", "add {n: 3}", "add {n: 1}"])
    assert replay.record.ending is Ending.ASSERTION
    assert replay.seen.log == "TOTAL IS\n3\nTOTAL IS\n6\nTOTAL IS\n7\n"


@pytest.fixture
def misbehaving(bench):
    return bench.build(Game("game", openspiel=MISBEHAVING), OPENSPIEL)


@pytest.mark.parametrize(
    ("fault", "library", "lines"),
    [
        (1, "open_spiel::State::ChanceOutcomes at open_spiel/spiel.h:", ["header"]),
        (2, "open_spiel::State::StringToAction", ["core"]),
        (3, "", ["assert"]),
        (4, "", ["signal"]),
        (5, "/stl_vector.h:", ["at", "exception"]),
        (6, "/stl_vector.h:", ["first bounds"]),
        (7, "/stl_vector.h:", ["second bounds"]),
    ],
)
def test_openspiel_stacks_and_output(bench, misbehaving, fault, library, lines):
    replay = bench.play(misbehaving, ["a", "b"], fault)
    frames = stack_of(misbehaving, replay, MISBEHAVING)
    assert comments(frames) == [*lines, "caller"]
    assert comments(frames)[0] in author_line(frames).code
    assert any(library in str(frame) for frame in frames)
    assert frames[-1].function == "open_spiel::State::ApplyAction"
    assert replay.seen.log == "printf 0, cerr, cout;printf 1, cerr, cout;"


def test_a_machine_without_addr2line_uses_the_toolchains(bench, misbehaving, tmp_path, monkeypatch):
    """That one is from binutils, which reads inlined calls only from some versions of DWARF."""
    stack, files = bench.play(misbehaving, ["a", "b"], 5).record.stack, SourceMap(MISBEHAVING)
    binary = Path(shutil.copy(misbehaving.binary, tmp_path))
    tools = os.environ["PATH"]

    class Elsewhere:
        def run(self, commands, folder):
            monkeypatch.setenv("PATH", tools)
            return bench.builds.toolchain.run(commands, folder)

    monkeypatch.setenv("PATH", str(tmp_path))
    assert call_stack(binary, stack, files) == ()
    frames = call_stack(binary, stack, files, Elsewhere())
    assert comments(frames) == ["at", "exception", "caller"]
    assert "DoApplyAction" not in frames[0].function
    assert frames[-2].function == "open_spiel::MisbehavingState::DoApplyAction"


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("a::(anonymous namespace)::B::Text[abi:cxx11](int) const", "a::B::Text"),
        ("std::vector<int, std::allocator<int> > a::Make<b::C<int> >(long)", "a::Make"),
        ("a::operator<<(std::ostream&, a::Card const&)", "a::operator<<"),
        ("bool a::operator< <int>(a::Box<int>, a::Box<int>)", "a::operator<"),
        ("a::Less::operator()(int, int) const", "a::Less::operator()"),
        ("a::Card::operator bool() const", "a::Card::operator bool"),
        ("rl_m_get__VectorTint64_tT_int64_t_r_int64_tRef", "get"),
        ("rl_m__play_impl_dispatch_12__Game_Game_shadow", "play"),
        ("rl_deal_cards_", "deal_cards"),
        ("rl_m__private__Game", "_private"),
    ],
)
def test_a_function_is_named_without_its_types(symbol, name):
    assert plain_name(symbol) == name
