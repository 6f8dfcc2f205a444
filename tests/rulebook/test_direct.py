"""A direct driver plays the games that the general one does."""

import random

from gamefuzz.model.variants import Bounds
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.rulebook.direct import picks_raw_bytes
from gamefuzz.targets.rulebook.program import game_model
from gamefuzz.variants import VARIANTS

RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
EXTREMES = ("9223372036854775807", "(-9223372036854775807 - 1)")
SEARCHED = ("(x * x + n) % 3 == 0", "(x * y + n) % 5 == 1", "(y * y) % 7 == n", "count(tries, y)")
PRELUDE = """import bounded_arg
ext fun planted_bug(Int id)
fun count(Int tries, Int value) -> Bool:
    tries = tries + int(value % 3 != 0)
    return value % 3 == 0
act play() -> Game:
    frm n = 0
    frm far = 0
    frm sum = 0
    frm tries = 0
    frm rounds = 0
    while rounds < 300:
        act only(Int x) {x >= 0, x < 40, (x * x) % 8 == 1}
        act bounded(Bool flag, BInt<2, 9> x) {x.value * x.value != 16}
        sum = sum * 31 + int(flag) + x.value
        actions:
            act rest()
"""


def action(rng, name):
    terms = ["x >= -1", "x < 5", "y > 0", "y <= 6", "x < 70000", "y >= -70000"]
    terms = [term for term in terms if rng.random() < 0.93]
    for _ in range(rng.choice((0, 1, 1, 1, 1, 2))):
        bound = rng.choice(("n", "n", "n - 1", "far", "2", "x"))
        terms.append(
            f"{rng.choice('xxy') if bound != 'x' else 'y'} {rng.choice(RELATIONS)} {bound}"
        )
    terms += rng.sample(SEARCHED, rng.choice((0, 1, 1)))
    return (
        f"            act {name}(Int x, Int y) {{{', '.join(terms)}}}\n"
        "                sum = (sum * 31 + x) * 31 + y + tries\n"
    )


def test_both_drivers_play_the_same_moves_from_an_input(bench):
    rng = random.Random(1)
    game = f"""{PRELUDE}{"".join(action(rng, f"a{number}") for number in range(36))}\
        rounds = rounds + 1
        n = rounds % 11 - 3
        let extremes = [{", ".join(EXTREMES)}, 100000]
        far = extremes[rounds % 3]
    planted_bug(sum)
"""
    direct = bench.build(game, "rlc-random")
    general = bench.build(game, VARIANTS["rlc-random"].instrumented())
    forms = ("between", "below", "at_most", "above", "at_least", "exactly", "other_than")
    for name in ("gf_repick", "gf_choose_only", *(f"gf_pick_{form}" for form in forms)):
        assert name.encode() in direct.driver["driver.rl"]
        assert name.encode() not in general.driver["driver.rl"]
    for seed in range(10):
        (path := bench.folder / "input").write_bytes(data := bytes([211, seed, 0, 0]))
        traced = [bench.trace(target, data) for target in (direct, general)]
        assert traced[0].moves == traced[1].moves
        # Only a game that is not written down takes the short cuts. Its sum stands for its moves.
        record = bench.fuzz(direct, 1, path)
        assert (record.ending, record.message) == (Ending.PLANTED_BUG, traced[1].record.message)


def test_only_a_float_or_an_integer_that_may_be_wide_takes_raw_bytes(bench):
    source = bench.write("""
    import bounded_arg
    import string
    cls Pair:
        Bool left
        Float right
    act play() -> Game:
        frm n = 3
        actions:
            act narrow(Int x, Int y) {x >= 0, x < 9, y > x, y >= 0, y <= 65535, n > 0}
            act either(Int x) {x == 1 or x == 100000}
            act typed(BInt<0, 5> x, Bool y, String z)
            act raw_unbounded(Int x)
            act raw_wide(Int x) {x >= 0, x <= 65536}
            act raw_by_state(Int x) {x >= 0, x < n}
            act raw_apart(Int x) {(x >= 0 and x < 60000) or (x >= 70000 and x < 99999)}
            act raw_field(Pair x)
            act raw_element(Vector<Int> x)
    """)
    for statement in game_model(bench.builds, source).statements:
        assert picks_raw_bytes(statement, Bounds.EXACT) == statement.name.startswith("raw_")
