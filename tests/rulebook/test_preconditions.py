"""What the analysis follows in a precondition, and what it must leave alone."""

from gamefuzz.runtime.record import Ending
from gamefuzz.targets.rulebook.explain import describe
from gamefuzz.targets.rulebook.program import game_model
from gamefuzz.variants import VARIANTS


def test_bounds_follow_alternatives_literals_and_another_files_private_names(bench):
    bench.write(
        """
        const _STAKE = 600
        const _RATE = 1.5
        fun _limit() -> Int:
            return 700
        act auction() -> Auction:
            act stake(Int x) {x == _STAKE}
            act bid(Int x) {x == _limit(), _RATE > 1.0}
        """,
        name="auction.rl",
    )
    game = """
    import auction
    import string
    fun arg_x() -> Int:
        return 1000
    act draft(frm Int n) -> Draft {n == 900}:
        act take(Int x) {x == n}
    act play() -> Game:
        frm phase : Draft | Auction
        phase = auction()
        subaction* phase
        frm player = 1
        act buy(Int x) {phase is Draft and x == 1 or phase is Auction and x == [10, 800][player]}
        act start(Int n) {can draft(n)}
        act spell(Int x) {x == "four"s.size()}
        act clash(Int x) {x == arg_x()}
    """
    assert bench.trace(bench.build(game), bytes([0b10])).moves == (
        "stake {x: 600}",
        "bid {x: 700}",
        "buy {x: 800}",
        "start {n: 900}",
        "spell {x: 4}",
        "clash {x: 1000}",
    )


def test_a_private_alternative_in_an_argument_is_filled(bench):
    bench.write(
        """
        cls Order:
            Int _count
            Int | Bool _what
            fun is_flag() -> Bool:
                return self._what is Bool
        """,
        name="orders.rl",
    )
    game = """
    import orders
    act play() -> Game:
        act give(Order order)
        if order.is_flag():
            planted_bug()
    """
    assert bench.fuzz(bench.build(game), 1000).ending is Ending.PLANTED_BUG


HELPERS = """
import bounded_arg
import collections.dictionary
trait<T> Scored:
    fun score(T scored) -> Int
cls Tally:
    Int points
    fun score() -> Int:
        self.points = self.points + 1
        return self.points
fun<T> score_of(T value) -> Int:
    if value is Scored:
        return value.score()
    return 0
fun bump(Int value) -> Int:
    value = value + 1
    return value
fun changes_its_local(Int x) -> Bool:
    let y = 3
    let z = bump(y)
    return x == y
fun converts(Int x) -> Bool:
    let clamped : BInt<0, 4>
    clamped = x
    return clamped == 3
fun is_positive(Int x, Int unused) -> Bool:
    return x > 0
act turn(frm Int n) -> Turn:
    act take(Int x) {x == n}
    act grab(Int x) {x == bump(n)}
fun may_take(Turn running, Int x) -> Bool:
    return can running.take(x)
fun may_grab(Turn running) -> Bool:
    return can running.grab(1)
"""
BOUNDS = {
    "changes_its_local(x)": "any Int",
    "converts(x)": "any Int",
    "may_take(running, x)": "x == running.n, if running.resume_index == 1",
    "may_grab(running), x == running.n": "any Int",
    "is_positive(x, bump(running.n)), x == running.n": "any Int",
    "can converts(bump(running.n)), x == running.n": "any Int",
    "x == score_of(tally)": "any Int",
    "prices.contains(1), x == prices.get(1)": "x == prices.get(1), if prices.contains(1)",
}


def test_a_helper_is_used_only_as_far_as_it_changes_nothing(bench):
    game = HELPERS + "act play() -> Game:\n    frm running = turn(5)\n    frm tally : Tally\n"
    game += "    frm prices : Dict<Int, Int>\n"
    game += "".join(f"    act go(Int x) {{{each}}}\n" for each in BOUNDS)
    described = describe(game_model(bench.builds, bench.write(game)), VARIANTS["rlc-exact"])
    found = [line.split("x: ")[1] for line in described.splitlines() if "  bounds " in line]
    assert dict(zip(BOUNDS, found, strict=True)) == BOUNDS


def test_a_write_is_seen_through_a_long_chain_of_calls(bench):
    """Reading each function twice would take 2^40 steps."""
    game = "fun f0(Int n) -> Int:\n    n = 0\n    return n\n"
    game += "".join(f"fun f{k + 1}(Int n) -> Int:\n    return f{k}(n)\n" for k in range(40))
    game += "act play() -> Game:\n    frm n = 1\n    act go(Int x) {x == f40(n)}"
    described = describe(game_model(bench.builds, bench.write(game)), VARIANTS["rlc-full"])
    assert "x == f40(n)  (it has side effects" in described
