"""The parts of RL that a driver must cope with."""

import pytest

from gamefuzz.errors import InputError
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.rulebook.sources import read_source

RL_VARIANTS = ["rlc-full", "rlc-no-fsm", "rlc-no-precons", "rlc-blackbox", "rlc-exact"]
RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
EVERY_TYPE = """
import bounded_arg
import string
const LOW = -2
enum Suit:
    hearts
    spades
    clubs
cls Inner:
    BInt<LOW, 3> small
    Bool _flag
cls Outer:
    Inner inner
    Suit suit
using Either = Int | Outer
fun check(Outer outer):
    assert(outer.suit.value >= 0 and outer.suit.value < 3, "enum")
    assert(outer.inner.small.value >= -2 and outer.inner.small.value < 3, "BInt")
act play() -> Game:
    while true:
        actions:
            act plain(Bool b, Byte c, frm Outer outer)
            check(outer)
            act lists(Outer[9] many, Byte[2][3] grid, BoundedVector<Suit, 2> few, Vector<Bool> v)
            check(many[8])
            assert(few.size() <= 2, "BoundedVector")
            act other(Either either, Bool | Byte bare, Float f, String s)
            if either is Outer:
                check(either)
            assert(f - f == 0.0, "finite")
            if f == 0.1 and s == "a, b}":
                planted_bug()
"""


@pytest.mark.parametrize("variant", RL_VARIANTS)
def test_every_argument_stays_in_its_domain_and_replays_from_text(bench, variant):
    target = bench.build(EVERY_TYPE, variant)
    record = bench.fuzz(target, 5_000, "-len_control=0")
    assert (record.ending, record.message, record.actions_played) == (Ending.NONE, "", {0, 1, 2})

    moves = bench.trace(target, bytes((index * 37) % 251 for index in range(3000))).moves
    again = bench.play(bench.build(EVERY_TYPE, "rlc-no-precons"), moves)
    assert len(moves) > 10
    assert (again.moves, again.skipped) == (moves, ())


def test_moves_are_read_in_rls_own_form(bench):
    target = bench.build(EVERY_TYPE, "rlc-no-precons")
    moves = [
        "plain {b: true, c: -5, outer: {inner: {small: -2, _flag: false}, suit: clubs}}",
        'other {either: Int -7, bare: Byte 3, f: 0.1, s: "a, b}"}',
    ]
    replay = bench.play(target, moves)
    assert (replay.record.ending, replay.moves) == (Ending.PLANTED_BUG, tuple(moves))


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("plane {}", "did you mean plain"),
        ("plain {b: 1}", "1 is not a value of Bool"),
        ("plain {b: true, c: 128}", "128 is not a value of Byte"),
        ("plain {c: 1}", "expected b, found c"),
        ("other {either: Float 1.0}", "one of the types"),
        ("lists {many: []}", "cannot hold 0 elements"),
    ],
)
def test_a_move_that_the_game_cannot_take_is_refused(bench, move, cause):
    with pytest.raises(InputError, match=cause):
        bench.build(EVERY_TYPE, "rlc-no-precons").notation.to_line(move)


def test_bounds_reach_private_and_shadowed_variables_through_nested_subactions(bench):
    bench.write(
        """
        cls Table:
            Int _seats
            fun init():
                self._seats = 700
        act inner(ctx Table table, frm Int _low) -> Inner:
            act sit(Int seat) {seat >= _low, seat <= _low + table._seats - 700}
        act outer(ctx Table table, frm Int low) -> Outer:
            subaction*(table) nested = inner(table, low)
        """,
        name="rules/seating.rl",
    )
    game = """
    import rules.seating
    act play() -> Game:
        frm _table : Table
        if true:
            frm exact = 1000
            act say(Int x) {x == exact}
            subaction*(_table) round = outer(_table, 3000)
        frm exact = 2000
        act say(Int y) {y == exact}
        subaction*(_table) round = outer(_table, 4000)
        planted_bug()
    """
    replay = bench.trace(bench.build(game), b"")
    expected = ("say {x: 1000}", "sit {seat: 3000}", "say {y: 2000}", "sit {seat: 4000}")
    assert (replay.moves, replay.record.ending) == (expected, Ending.PLANTED_BUG)


def test_every_operator_keeps_its_operands_in_order(bench):
    values = {"a + b": 46, "a - b": 40, "a * b": 129, "a / b": 14, "a % b": 1, "a << b": 344}
    values |= {"a >> b": 5, "a & 6": 2, "a | 4": 47, "a ^ b": 40, "-a": -43, "~a": -44}
    values |= {f"int(a {sign} b)": int(sign in (">", ">=", "!=")) for sign in RELATIONS}
    values |= {"int(float(a) - 0.5)": 42, "int(float(a) / 2.0)": 21, "int(byte(a) - byte(b))": 40}
    actions = "".join(f"    act go(Int x) {{x == ({text})}}\n" for text in values)
    game = f"act play() -> Game:\n    frm a = 43\n    frm b = 3\n{actions}"
    moves = bench.trace(bench.build(game), b"").moves
    assert moves == tuple(f"go {{x: {value}}}" for value in values.values())


def test_a_term_with_side_effects_is_never_evaluated_twice(bench):
    game = """
    cls Counter:
        Int calls
        fun bump() -> Int:
            ref count = self.calls
            count = count + 1
            return 1
    act play() -> Game:
        frm counter : Counter
        frm before = counter.calls
        act go(Int x) {x >= 0, x < 1, x < counter.bump()}
        assert(counter.calls - before <= 2, "only `can` and the call itself check it")
    """
    for variant in ("rlc-full", "rlc-exact"):
        replay = bench.trace(bench.build(game, variant), b"\0")
        assert (replay.moves, replay.record.ending) == (("go {x: 0}",), Ending.NONE)


def test_a_normal_form_past_the_cap_keeps_the_simple_terms(bench):
    choices = ", ".join(f"(x != {index} or x > {-index})" for index in range(1, 40))
    game = f"act play() -> Game:\n    act go(Int x) {{x >= 900, {choices}, x <= 900}}"
    for variant in ("rlc-full", "rlc-exact"):
        target = bench.build(game, variant)
        assert bench.trace(target, b"").moves == ("go {x: 900}",)
        assert target.driver["driver.rl"].count(b"    gf_keep()") <= 32


def test_a_bound_that_fails_names_arguments_that_fail_the_precondition_itself(bench):
    game = """
    act play() -> Game:
        frm limits : Int[2]
        frm player = 2
        act go(Bool b, Int x) {x >= 40, x < limits[player]}
    """
    found = bench.trace(bench.build(game), b"\1")
    assert (found.record.ending, found.record.in_driver) == (Ending.ASSERTION, True)
    assert found.moves == ("go {b: true, x: 40}",)
    confirmed = bench.play(bench.build(game, "rlc-no-precons"), found.moves).record
    assert confirmed.message.startswith("game.rl:4:")


def test_a_file_as_windows_saves_it_with_its_own_main_and_fuzz(bench):
    text = (
        "import action\n@classes\nact play() -> Game:\n    act go(Int x) {x == 3}\n"
        "fun fuzz(Vector<Byte> input):\n    return\nfun main() -> Int:\n    return 0"
    )
    source = bench.write("", name="-my gäme.rl")
    source.path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert bench.trace(bench.build(source), b"").moves == ("go {x: 3}",)


NIM = "act nim(frm Int sticks) -> Nim {sticks > 0}:\n    act take(Int n) {n == sticks}"


def test_the_entry_action_is_found_or_given(bench):
    found = bench.build(
        "act step() -> Step:\n    act go()\nact run() -> Run:\n    subaction* s = step()"
    )
    assert bench.trace(found, b"").moves == ("go {}",)
    assert bench.trace(bench.build(bench.write(NIM, entry="nim(12)")), b"").moves == (
        "take {n: 12}",
    )
    refused = bench.trace(bench.build(bench.write(NIM, entry="nim(0)")), b"").record
    assert refused.ending is Ending.REFUSED


def test_imports_are_found_on_the_include_path(bench):
    bench.write("const ANSWER = 42", name="elsewhere/answers.rl")
    text = "import answers\nact play() -> Game:\n    act go(Int x) {x == ANSWER}"
    source = bench.write(text, include=(bench.folder / "elsewhere",))
    assert bench.trace(bench.build(source), b"").moves == ("go {x: 42}",)


@pytest.mark.parametrize(
    ("text", "entry", "cause"),
    [
        (NIM, None, r"nim takes arguments \(Int sticks\)"),
        (NIM, "nin(3)", "did you mean nim"),
        (NIM, "nim(true)", r"cannot start the game with nim\(true\)"),
        ("fun f():\n    return", None, "no action to fuzz"),
        ("act a() -> A:\n    act x()\nact b() -> B:\n    act y()", None, r"several .* \(a, b\)"),
        ("act play(ctx Int c) -> G:\n    act x()", None, "argument c: only an enclosing action"),
        (
            "cls Raw:\n    OwningPtr<Int> data\nact play() -> G:\n    act put(Raw raw)",
            None,
            r"/game.rl:4: cannot fuzz action put, argument raw: in field data .* OwningPtr",
        ),
        ("act play() -> G:\n    act x()\n    nope()", None, r"\n/.*/game.rl:3:\d+: error"),
        ("import absent\nact play() -> G:\n    act x()", None, "cannot find file absent.rl"),
    ],
)
def test_what_cannot_be_fuzzed_is_refused_with_the_cause(bench, text, entry, cause):
    with pytest.raises(InputError, match=cause):
        bench.build(bench.write(text, entry=entry))


def test_address_sanitizer_sees_inside_the_game(bench):
    game = """
    import collections.vector
    act play() -> Game:
        frm cards : Vector<Int>
        frm total = 0
        cards.append(1)
        act grow(Int count) {count >= 0, count < 64}
        ref first = cards.get(0)
        cards.resize(count + 1)
        total = first
    """
    assert bench.fuzz(bench.build(game), 300).ending is Ending.NONE
    record = bench.fuzz(bench.build(game, sanitizer=Sanitizer.ADDRESS), 300)
    assert record.ending is Ending.SANITIZER
    assert "heap-use-after-free" in record.message


def test_a_target_holds_no_path_of_the_machine(bench):
    binary = bench.build(EVERY_TYPE).binary.read_bytes()
    assert b"stdlib/collections/vector.rl" in binary
    assert b"/stdlib/" not in binary
    assert bytes(bench.folder) not in binary


def test_a_game_that_rlc_cannot_lower_is_blamed_on_rlc(bench):
    game = """
        act play() -> Game:
            while true:
                actions:
                    act first()
                    act second()
                    continue
    """
    with pytest.raises(InputError, match="rlc itself crashes"):
        bench.build(game)


def test_a_file_with_no_byte_order_mark_reaches_rlc_unchanged(tmp_path):
    text = "act play() -> Game:\n    act write(Byte letter) {letter != 'é'}\n"
    (path := tmp_path / "game.rl").write_bytes(text.encode("cp1252"))
    assert read_source(path) == text.encode("cp1252")
    for encoding in ("utf-8-sig", "utf-16", "utf-32"):
        path.write_bytes(text.encode(encoding))
        assert read_source(path) == text.encode()
    path.write_bytes(text.encode("utf-16")[:-1])
    with pytest.raises(InputError, match="save it as UTF-8"):
        read_source(path)
