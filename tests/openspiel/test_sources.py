import re
import shutil
from pathlib import Path

import pyspiel
import pytest

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.recipe import COVERAGE
from gamefuzz.errors import InputError
from gamefuzz.execution.replay import play_moves
from gamefuzz.model.games import OpenSpielSource, shipped_games
from gamefuzz.runtime.record import Ending
from gamefuzz.targets.openspiel import core, stock
from gamefuzz.targets.openspiel.own import read_own_game
from gamefuzz.targets.openspiel.program import _stock_needs, source_files
from support.hunts import hunt
from support.openspiel_targets import QUIRKY, build, fuzz

REGISTERS = "REGISTER_SPIEL_GAME(kType, Factory);\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / next(iter(files))


def test_the_sources_register_exactly_the_games_of_pyspiel():
    assert set(stock.games()) == set(pyspiel.registered_names())


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("dark_chess", "games/chess/chess960_starting_positions.cc"),
        ("coop_to_1p", "games/tiny_hanabi/tiny_hanabi.cc"),
        ("bridge", "games/bridge/double_dummy_solver/src/SolveBoard.cpp"),
        ("hanabi", "hanabi_lib/hanabi_state.cc"),
        ("kuhn_poker", "open_spiel/policy.cc"),
    ],
)
def test_a_game_brings_what_it_needs_and_no_test_or_tool(name, unit):
    units = stock.needs([stock.games()[name]]).units
    assert any(found.endswith(unit) for found in units)
    assert not any(stock.read(found).has_main for found in units)


def test_nested_games_are_named_by_their_brackets():
    spec = "misere(game=start_at(game=go(board_size=5),history=1;2),note=chess)"
    assert stock.names_in(spec) == ["misere", "start_at", "go"]


def test_a_stock_game_nested_in_a_transform_is_fuzzed(builds):
    target = build(builds, OpenSpielSource(spec="misere(game=nim(pile_sizes=1;2))"))
    record = fuzz(target)
    assert (record.ending, record.longest_game) == (Ending.NONE, 3)


def test_a_transform_without_its_game_says_what_it_needs(builds):
    record = fuzz(build(builds, OpenSpielSource(spec="misere")))
    assert record.ending is Ending.REFUSED
    assert "write it as misere(game=...)" in record.message


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("tic_tac_to", "no C++ game 'tic_tac_to'; did you mean tic_tac_toe?"),
        ("misere(game=ches())", "no C++ game 'ches'; did you mean chess?"),
        ("python_kuhn_poker", "no C++ game 'python_kuhn_poker'"),
        ("", "name an OpenSpiel game"),
        ("(size=3)", "name an OpenSpiel game"),
    ],
)
def test_an_unknown_game_is_turned_down_before_any_build(spec, message):
    with pytest.raises(InputError, match=re.escape(message)):
        source_files(OpenSpielSource(spec=spec))


def test_a_stock_game_has_no_files_of_its_own():
    assert source_files(OpenSpielSource(spec="go(board_size=5)")) == {}


def test_own_files_follow_includes_and_survive_being_moved(tmp_path):
    includes = ["open_spiel/games/mine/mine.h", "../common/dice.h", "gamefuzz.h", "missing.h"]
    main = write(
        tmp_path / "before",
        {
            "mine/mine.cc": "".join(f'#include "{name}"\r\n' for name in includes) + REGISTERS,
            "mine/mine.h": '#include "open_spiel/spiel.h"\n// #include "unused.h"\n',
            "mine/unused.h": "",
            "common/dice.h": b'\xef\xbb\xbf#include "dice.h"  // \xff\n',
            "common/dice.cc": '#include "dice.h"\n',
        },
    )
    files = source_files(OpenSpielSource(main))
    header = "mine/open_spiel/games/mine/mine.h"
    assert list(files) == ["mine/mine.cc", header, "common/dice.h", "common/dice.cc"]
    assert source_files(OpenSpielSource(write(tmp_path / "after", files))) == files


def test_a_copied_header_wins_over_the_stock_one_but_an_unrelated_namesake_does_not(tmp_path):
    headers = ("open_spiel/games/nim/nim.h", "open_spiel/games/pig/pig.h")
    text = "".join(f'#include "{header}"\n' for header in headers) + REGISTERS
    main = write(tmp_path, {"nim.cc": text, "nim.h": "", "pig.h": ""})
    assert list(source_files(OpenSpielSource(main))) == ["nim.cc", headers[0]]


def test_a_file_that_is_missing_or_registers_nothing_is_turned_down(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent\.cc: No such file"):
        source_files(OpenSpielSource(tmp_path / "absent.cc"))
    with pytest.raises(InputError, match="registers no game; add REGISTER_SPIEL_GAME"):
        source_files(OpenSpielSource(write(tmp_path, {"empty.cc": f"// {REGISTERS}"})))


def test_a_compiler_error_names_the_users_own_file_and_line(builds, tmp_path):
    files = {"my game.cc": f'#include "sub/rules.h"\n{REGISTERS}', "sub/rules.h": "\nint x = y;\n"}
    with pytest.raises(InputError, match=re.escape(f"{tmp_path}/sub/rules.h:2:9: error")):
        build(builds, OpenSpielSource(write(tmp_path, files)))


def test_the_game_that_a_file_registers_is_found_whatever_its_name(builds, tmp_path):
    target = build(builds, OpenSpielSource(write(tmp_path, {"draft.cc": QUIRKY.read_bytes()})))
    assert fuzz(target).longest_game == 3


def test_an_edited_copy_of_a_stock_game_replaces_the_original(builds, tmp_path):
    original = (stock.site() / stock.games()["nim"]).read_text()
    main = write(tmp_path, {"edited.cc": original.replace('"pile:"', '"heap:"')})
    target = build(builds, OpenSpielSource(main))
    moves = play_moves(target.binary, target.notation, ["[0]"], depth=1).moves
    assert moves == ("heap:1, take:1; [0]",)


def test_only_the_game_and_the_driver_are_instrumented(builds):
    target = build(builds, shipped_games()["tic_tac_toe"].openspiel)
    instrumented = {command[-3] for command in target.commands if COVERAGE in command}
    assert instrumented == {"own-game/tic_tac_toe.cc", "driver.cc"}


def test_a_binary_is_the_same_from_any_cache_and_holds_no_path(builds, tmp_path):
    source = shipped_games()["tic_tac_toe"].openspiel
    target = build(builds, source)
    other = BuildCache(builds.toolchain, tmp_path)
    for library in core.libraries():  # Too slow to build twice; the search below covers them.
        shutil.copytree(builds.entry(library), other.entry(library))
    assert build(other, source).sha256 == target.sha256
    content = target.binary.read_bytes()
    for folder in (stock.site(), target.binary.parents[1], source.path.parent):
        assert str(folder).encode() not in content


def copy_of(name, folder, *files):
    """Some of a game's files, or all of them, in a folder of another name."""
    original = (stock.site() / stock.games()[name]).parent
    for file in files or [path.name for path in original.iterdir()]:
        write(folder, {file: (original / file).read_bytes()})
    return OpenSpielSource(folder / f"{name}.cc")


@pytest.mark.parametrize(
    ("name", "copied", "built"),
    [
        ("dou_dizhu", (), {"dou_dizhu.cc", "dou_dizhu_utils.cc"}),
        (
            "dou_dizhu",
            ("dou_dizhu.cc", "dou_dizhu_utils.cc"),
            {"dou_dizhu.cc", "dou_dizhu_utils.cc"},
        ),
        ("dou_dizhu", ("dou_dizhu.cc",), {"dou_dizhu.cc"}),
        ("colored_trails", (), {"colored_trails.cc", "colored_trails_utils.cc"}),
        ("colored_trails", ("colored_trails.cc",), {"colored_trails.cc"}),
    ],
)
def test_each_unit_of_a_copied_game_is_built_once_and_from_the_copy(tmp_path, name, copied, built):
    source = copy_of(name, tmp_path / "mine", *copied)
    own = read_own_game(source.path)
    stock_units = {Path(it).name for it in _stock_needs(None, own).units if f"/{name}/" in it}
    assert sorted(Path(unit).name for unit in own.units) == sorted(built)
    assert stock_units == {f"{name}.cc", f"{name}_utils.cc"} - built
    assert source_files(OpenSpielSource(write(tmp_path / "moved", own.files))) == own.files


def test_a_copy_with_a_helper_links_and_the_summary_lists_what_was_built(tmp_path):
    source = copy_of("colored_trails", tmp_path / "mine")
    summary = str(hunt(source.path, tmp_path / "out", time=0.2))
    (listed,) = re.findall(r"Built from (.*)\.", summary)
    files = ("colored_trails.cc", "colored_trails.h", "colored_trails_utils.cc")
    assert listed.split(", ") == [str(tmp_path / "mine" / name) for name in files]
