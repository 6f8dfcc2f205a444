"""Generated preconditions, compiled by rlc and compared with brute force."""

import random
import re
import subprocess
from collections import namedtuple
from pathlib import Path

import pytest

from gamefuzz.build.recipe import CC, Recipe
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.targets.linking import runtime_of
from gamefuzz.targets.rulebook.program import program
from gamefuzz.variants import VARIANTS

ACTIONS, STATES, FAILING_HELPERS = 60, 6, 24
RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
SIGNATURES = (
    ("Int x, Int y", "x", "y"),
    ("Int x, Int y", "x", "y"),
    ("Point p", "p.x", "p.y"),
    ("BInt<0, 4> a, Int y", "a.value", "y"),
    ("Int[2] v", "v[0]", "v[1]"),
)
PRELUDE = """
import bounded_arg
cls Point:
    Int x
    Int y
fun is_odd(Int value) -> Bool:
    return value % 2 != 0
fun between(Int value, Int low, Int high) -> Bool:
    if value < low:
        return false
    let end = high + 1
    return value < end
fun magnitude(Int value) -> Int:
    if value < 0:
        return -value
    return value
"""
Row = namedtuple("Row", "statement state legal lost excluded bounds_failed unsafe")


class Preconditions:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def action(self, name, signature):
        parameters, *self.arguments = signature
        self.helpers = iter(self.random.sample(range(FAILING_HELPERS), FAILING_HELPERS))
        terms = [self.formula(2) for _ in range(self.random.randint(1, 4))]
        return f"act {name}({parameters}) {{{', '.join(terms)}}}"

    def formula(self, depth):
        roll = self.random.random()
        if depth == 0 or roll < 0.6:
            return self.term()
        if roll < 0.7:
            return f"!({self.formula(depth - 1)})"
        joint = self.random.choice(("and", "or", "or"))
        return f"({self.formula(depth - 1)} {joint} {self.formula(depth - 1)})"

    def known(self):
        """A value of the state. `failing_k(n)` aborts when n is 0 or less."""
        if self.random.random() < 0.25:
            return f"failing_{next(self.helpers, 0)}({self.random.choice('nm')})"
        return self.random.choice(("n", "m", "n - 1", "m + 1", "0", "1", "3", "-2"))

    def term(self):
        first, second = self.random.sample(self.arguments, 2)
        relation = self.random.choice(RELATIONS)
        forms = [
            *[lambda: f"{first} {relation} {self.known()}"] * 6,
            *[lambda: f"{self.known()} {relation} {first}"] * 3,
            *[lambda: f"{self.known()} {relation} {self.known()}"] * 2,
            lambda: f"{first} {relation} {second}",
            lambda: f"{first} + 2 {relation} {self.known()}",
            lambda: f"{self.known()} {relation} n - {first}",
            lambda: f"{self.random.choice(('2', '3', 'n', '1000'))} * {first} {relation} m + 2",
            lambda: f"2 * {first} {relation} {first} + n",
            lambda: f"{first} + {second} {relation} {self.known()}",
            lambda: f"is_odd({first})",
            lambda: f"{first} * {first} < n",
            lambda: f"between({first}, n, m + 2)",
            lambda: f"magnitude({first} - n) {relation} 2",
        ]
        if "a.value" in self.arguments:
            forms += [lambda: f"a {relation} {self.known()}"] * 3
        return self.random.choice(forms)()


def generated_game(seed):
    """Half the actions are the entry action's own, and half are forwarded by `subaction*`."""
    source = Preconditions(seed)
    actions = [
        source.action(f"a{index}", SIGNATURES[index % len(SIGNATURES)]) for index in range(ACTIONS)
    ]
    own, forwarded = (
        "\n".join(f"        {action}" for action in half) for half in (actions[::2], actions[1::2])
    )
    helpers = "".join(
        f'fun failing_{k}(Int value) -> Int:\n    assert(value > 0, "{k}")\n    return value\n'
        for k in range(FAILING_HELPERS)
    )
    text = f"""{PRELUDE}{helpers}
act inner(frm Int n, frm Int m) -> Inner:
    actions:
{forwarded}
act play() -> Game:
    frm n = ((bug_depth() % 3) * 2) - 1
    frm m = ((bug_depth() % 6) / 3) * 3
    if bug_depth() < 100:
        subaction* nested = inner(n, m)
    actions:
{own}
"""
    return text, actions[1::2] + actions[::2]


def brute_force(bench, text, variant):
    harness = Path(__file__).with_name("brute_force.c").read_text()
    wrapped = sorted(set(re.findall(r"__wrap_(\w+)", harness)))
    runtime = runtime_of(variant)
    game = program(bench.builds, bench.write(text), variant, Sanitizer.NONE)
    command = (CC, "-O1", "-no-pie", "-fsanitize=fuzzer-no-link", "brute_force.c", "game.o")
    command += ("runtime.o", *game.link_flags, "-lm", *(f"-Wl,--wrap={name}" for name in wrapped))
    files = {name: data for name, data in runtime.files.items() if name.endswith(".h")}
    files["brute_force.c"] = harness.encode()
    recipe = Recipe(
        "test", ((*command, "-o", "check"),), ("check",), files, (*game.objects, runtime)
    )
    binary = bench.builds.make(recipe) / "check"
    printed = subprocess.run(
        [binary, str(ACTIONS), str(STATES)], capture_output=True, text=True, check=True
    )
    return [Row(*map(int, line.split())) for line in printed.stdout.splitlines()]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("variant", ["rlc-full", "rlc-exact"])
def test_bounds_are_sound_and_safe(bench, variant, seed):
    text, actions = generated_game(seed)
    rows = brute_force(bench, text, VARIANTS[variant])

    assert [(actions[row.statement], row) for row in rows if row.lost] == []
    assert [(actions[row.statement], row) for row in rows if row.unsafe] == []
    # Neither holds for want of cases: bounds do exclude values, and do reach failing helpers.
    assert len(rows) == ACTIONS * STATES
    for half in (rows[: len(rows) // 2], rows[len(rows) // 2 :]):
        assert sum(bool(row.legal and row.excluded) for row in half) > 20
        assert sum(row.bounds_failed for row in half) > 0
