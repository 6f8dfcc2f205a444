"""rlc-stock: the standard library's own fuzzer, and the moves behind what it finds."""

import json
import struct

import pytest

import gamefuzz
from gamefuzz.errors import InputError
from gamefuzz.model.games import Framework
from gamefuzz.runtime.record import Ending
from gamefuzz.storage.journal import read_rows
from gamefuzz.variants import PLAYERS

PLAYER = PLAYERS[Framework.RULEBOOK]


def words(*values):
    return struct.pack(f"<{len(values)}q", *values)


def round_trip(bench, game, data):
    """The moves of an input, which must end the same way when fuzzed, traced and played."""
    stock = bench.build(game, "rlc-stock")
    (bench.folder / "input").write_bytes(data)
    fuzzed = bench.fuzz(stock, 1, "input")
    traced = bench.trace(stock, data)
    played = bench.play(bench.build(game, PLAYER), traced.moves)
    assert fuzzed.ending is traced.record.ending is played.record.ending is Ending.PLANTED_BUG
    assert (played.moves, played.skipped) == (traced.moves, ())
    return traced.moves


def test_arguments_are_read_in_the_librarys_format(bench):
    game = """
        import bounded_arg

        enum Suit:
            clubs
            hearts

        cls Card:
            Suit suit
            BInt<1, 14> rank

        act play() -> Game:
            act first(Int n, Bool flag) {n > 0}
            act second(Card card, Float[1] odds, Int | Byte either)
            act first(Int m, Bool other)
            if m == 9:
                act wild(Suit suit, BInt<0, 1000> bet)
                if suit.value == -1 and bet.value == -7:
                    planted_bug()
    """
    card = words(1) + bytes([0x82])
    second = words(1) + card + struct.pack("<d", 2.0) + words(1) + b"\xff"
    first, illegal, no_action = words(0, 5) + b"\1", words(0, 0) + b"\0", words(77)
    wild = words(2, -1, -7)
    data = second + illegal + no_action + first + second + words(0, 9) + b"\0" + wild
    assert round_trip(bench, game, data) == (
        "first {n: 5, flag: true}",
        "second {card: {suit: hearts, rank: 3}, odds: [2.0], either: Byte -1}",
        "first {m: 9, other: false}",
        "wild {suit: raw(-1), bet: raw(-7)}",
    )
    notation = bench.build(game, PLAYER).notation
    for bet in ("-7", "raw(x)", "raw(1", "raw()", f"raw({2**63})"):
        with pytest.raises(InputError, match="is not a move of this game"):
            notation.to_line(f"wild {{suit: clubs, bet: {bet}}}")


def test_vectors_and_strings(bench):
    game = """
        import string

        act play() -> Game:
            act send(Vector<Int> list, String name) {list.size() == 2, name.size() == 2}
            planted_bug()
    """
    # The library appends to a new String's closing zero.
    moves = round_trip(bench, game, words(0, 2, 7, 8, 2) + b"\xc8a")
    assert moves == ("send {list: [7, 8], name: raw(0, 200)}",)


def test_an_imported_entry_with_arguments_and_a_subaction(bench):
    rules = """
        act turn(ctx Int total) -> Turn:
            act add(Int n)
            total = total + n

        act count(Int start) -> Count {start > 0}:
            frm total = start
            act begin()
            subaction*(total) inner = turn(total)
            act end() {total == 12}
            planted_bug()
    """
    bench.write(rules, "rules.rl")
    game = bench.write("import rules", entry="count(5)")
    moves = round_trip(bench, game, words(0, 1, 7, 2))
    assert moves == ("begin {}", "add {n: 7}", "end {}")


@pytest.mark.parametrize("above", ["", "# The rules.", "@classes"])
def test_lines_keep_their_numbers(bench, above):
    game = f'import action\n{above}\nact play() -> Game:\n    act go()\n    assert(false, "no")'
    record = bench.trace(bench.build(game, "rlc-stock"), words(0)).record
    assert record.message.startswith("game.rl:5:")


@pytest.mark.parametrize(
    ("above", "cause"),
    [("cls String:\n    Int notes", "does not compile"), ("import string", "rlc itself crashes")],
)
def test_a_game_that_the_library_cannot_take_is_refused(bench, above, cause):
    game = f"{above}\n\nact play() -> Game:\n    act pick(Int n)\n    act go(Int n, String s)"
    with pytest.raises(InputError, match=f"rlc-stock cannot fuzz .*another variant.*{cause}"):
        bench.build(game, "rlc-stock")


def test_there_is_nothing_to_explain():
    with pytest.raises(InputError, match="rlc-stock deduces nothing"):
        gamefuzz.explain("blackjack", variant="rlc-stock")


def test_a_trial_leaves_uncounted_columns_empty_and_its_finding_replays(tmp_path):
    config, out = tmp_path / "stock.yaml", tmp_path / "out"
    games = {"crazy_eights": {"depths": [1]}}
    config.write_text(json.dumps({"trials": 1, "variants": ["rlc-stock"], "games": games}))
    gamefuzz.run(config, out=out, jobs=1)
    (row,) = read_rows(out).values()
    assert (row.outcome, row.moves, row.unavailable_picks, row.illegal_picks) == (
        "found",
        *[None] * 3,
    )
    assert row.execs > 1
    replayed = gamefuzz.replay(out / row.finding)
    assert (len(replayed.moves), replayed.symptom.kind) == (4, "planted_bug")
