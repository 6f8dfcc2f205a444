"""Whatever happens to a dump, reading it gives a model or one of gamefuzz's own errors."""

import random
import re
from collections import Counter

import pytest

from gamefuzz.errors import GamefuzzError
from gamefuzz.targets.rulebook.driver import emit_driver
from gamefuzz.targets.rulebook.dump import DumpError
from gamefuzz.targets.rulebook.model import read_model
from gamefuzz.targets.rulebook.program import rlc_recipe
from gamefuzz.variants import VARIANTS

GAME = b"""
const SIDE = 3
enum Suit:
    hearts
    spades
cls Board:
    Int[SIDE] _cells
    fun is_free(Int x) -> Bool:
        if x < 0:
            return false
        let end = SIDE
        return x < end and self._cells[x] == 0
fun holds(Int | Bool either, Int x) -> Bool:
    if either is Int:
        return x == either + [1, 2][0]
    return can positive(x)
fun positive(Int x) {x > 0}:
    return
act turn(ctx Board board, frm Int limit) -> Turn:
    act mark(Int x, Suit suit) {board.is_free(x), 2 * x < limit or suit.value == Suit::hearts.value}
act play() -> Game:
    frm board : Board
    actions:
        act skip(frm Byte b, Int | Bool either, Board other) {int(b) > -4, !(1.5 < 2.0)}
        act stay(Int | Bool e, Int x) {holds(e, x)}
    subaction*(board) current = turn(board, 4)
"""
JUNK = (
    "{",
    "}",
    "%7",
    "%arg9",
    "<",
    ">",
    '"',
    ",",
    "9" * 30,
    "-1",
    "!Game_0",
    "#loc",
    "é",
    "\0",
    "",
)


@pytest.fixture(scope="module")
def dump(builds):
    recipe = rlc_recipe({"game.rl": GAME}, "game.mlir", "--type-checked")
    return (builds.make(recipe) / "game.mlir").read_text()


def mutated(text, rng):
    lines = text.split("\n")
    worthwhile = [at for at, line in enumerate(lines) if not line.startswith(("#loc", "#shugar"))]
    for _ in range(rng.randint(1, 3)):
        at, other = rng.choice(worthwhile), lines[rng.choice(worthwhile)]
        words = re.findall(r"[%#!]?\w+|\W", lines[at]) or [""]
        words[rng.randrange(len(words))] = rng.choice((*JUNK, *re.findall(r"[%#!]?\w+", other)))
        cut = lines[at][: rng.randrange(len(lines[at]) + 1)]
        lines[at] = rng.choice(("", other, cut, *["".join(words)] * 5))
    return "\n".join(lines)


def generate(text):
    model = read_model(text, "game.rl")
    # An explorer's ablations all share its driver.
    variants = [it for it in VARIANTS.values() if not (it.explorer and it.explorer.without)]
    return [emit_driver(model, variant) for variant in variants if variant.framework == "rl"]


def test_mutated_dumps(dump):
    rng, outcomes = random.Random(1), Counter()
    for _ in range(600):
        try:
            generate(mutated(dump, rng))
            outcomes["read"] += 1
        except GamefuzzError:
            outcomes["refused"] += 1
    assert min(outcomes["read"], outcomes["refused"]) > 50


def test_truncated_dumps(dump):
    for length in range(0, dump.rindex("\n}"), 331):
        with pytest.raises(DumpError, match="cannot read rlc's typed dump"):
            generate(dump[:length])


def test_an_alias_that_stands_for_itself(dump):
    with pytest.raises(DumpError, match="nested too deeply"):
        generate(re.sub(r"(?m)^!Game_0 = .*", "!Game_0 = !Game_0", dump))
