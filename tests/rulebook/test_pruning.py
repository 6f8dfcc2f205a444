"""A variant that no engine steers is compiled without the functions that it cannot reach."""

import subprocess

import pytest

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.host import HostToolchain
from gamefuzz.model.games import Framework
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.targets.rulebook.program import program
from gamefuzz.variants import PLAYERS, THESIS_VARIANTS, VARIANTS

GAME = """
    fun never_called() -> Int:
        return 7

    act play() -> Game:
        frm total = 0
        while total < 5:
            act add(Int amount) {amount >= 1, amount <= 2}
            total = total + amount
"""


def symbols(bench, variant):
    game = program(bench.builds, bench.write(GAME), variant, Sanitizer.NONE).objects[0]
    listing = ["nm", bench.builds.make(game) / "game.o"]
    return subprocess.run(listing, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("variant", [VARIANTS["rlc-random"], PLAYERS[Framework.RULEBOOK]])
def test_random_play_and_the_player_have_no_dead_code_and_no_counters(bench, variant):
    found = symbols(bench, variant)
    assert "rl_gf_play" in found
    assert "never_called" not in found
    assert "sanitizer_cov" not in found


def test_an_explorer_counts_edges(bench):
    found = symbols(bench, VARIANTS["rlc-explore"])
    assert "never_called" not in found
    assert "cov_8bit_counters_init" in found


@pytest.mark.parametrize("variant", [THESIS_VARIANTS[0], VARIANTS["rlc-turbo"]])
def test_a_steered_variant_keeps_the_code_of_rlc(bench, variant):
    found = symbols(bench, variant)
    assert "never_called" in found
    assert "cov_trace" in found


def test_a_large_game_is_inlined_less_and_plays_the_same(bench, monkeypatch):
    usual = bench.build(GAME, "rlc-random")
    monkeypatch.setattr("gamefuzz.targets.rulebook.program._LARGE_IR_BYTES", 0)
    large = bench.build(GAME, "rlc-random")
    assert large.commands != usual.commands
    assert bench.trace(large, b"seed").moves == bench.trace(usual, b"seed").moves != ()


def test_a_clang_that_cannot_read_the_ir_is_not_given_it(bench):
    old = HostToolchain()
    old.identity = {**old.identity, "clang": "Debian clang version 14.0.6"}
    bench.builds = BuildCache(old)
    assert "never_called" in symbols(bench, VARIANTS["rlc-random"])
