"""The mapping of an RL game's moves: on the shipped twins, as people type it, and when wrong."""

import pytest

import gamefuzz
from gamefuzz.errors import InputError
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.games import shipped_games
from gamefuzz.paths import shipped
from gamefuzz.targets.differential.mapping import Hole, read_mapping
from gamefuzz.targets.rulebook.program import game_model
from support.hunts import hunt

BLACKJACK = shipped("games/mappings/blackjack.map")


@pytest.mark.parametrize(
    ("name", "variant", "depth", "moves"),
    [
        ("tic_tac_toe", "rlc-turbo", 3, 15),
        ("blackjack", "os-turbo", 2, 8),
        ("crazy_eights", "rlc-turbo", 9, 30),
    ],
)
def test_the_shipped_twins_agree_up_to_their_planted_bug(tmp_path, name, variant, depth, moves):
    mapping = shipped(f"games/mappings/{name}.map")
    options = {"variant": variant, "depth": depth, "keep_going": True, "shrink_time": 0.01}
    result = hunt(name, tmp_path, against=name, mapping=mapping, time=0.7, checks="none", **options)
    assert {bug.finding.kind for bug in result.findings} <= {FindingKind.PLANTED_BUG}
    assert (result.unconfirmed, result.tally.longest_game >= moves) == ((), True)


def nim(versions, tmp_path, text):
    (tmp_path / "nim.map").write_text(text)
    old = versions / "sound/nim_old.rl"
    return hunt(old, tmp_path / "out", against=old, mapping=tmp_path / "nim.map", checks="none")


def test_a_mapping_decides_which_move_the_other_game_plays(versions, tmp_path):
    (bug,) = nim(versions, tmp_path, "take(n) -> take {4 - n}").findings
    assert "(as `take " in bug.finding.message


def test_a_mapping_can_give_the_returns(versions, tmp_path):
    mapping = tmp_path / "duel.map"
    mapping.write_text(
        "fun returns(Game game, Int player) -> Float:\n    return float(2 * score(game, player))\n"
    )
    games = versions / "sound/duel.rl", versions / "faulty/duel.cc(faulty=True)"
    (bug,) = hunt(games[0], tmp_path, against=games[1], mapping=mapping, depth=99).findings
    assert gamefuzz.replay(bug.path).symptom.message == bug.finding.message
    assert bug.finding.message.startswith("the returns differ")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\ntake(n) -> take {m + 1}", r"nim\.map:2: .*\bm\b"),
        ("take(n) -> take {1.5}", r"nim\.map:1: braces must hold"),
        ("take(n) -> {f(n)}\nfun f(Int n) -> Int:\n  return k", r"nim\.map:3: .*\bk\b"),
        (
            'take(n) -> take {f(n)}\nfun f(Int n) -> Int:\n  assert(n < 3, "oh")\n  return n',
            r"the mapping fails on `take \{n: 3\}`: .*oh",
        ),
    ],
)
def test_faulty_code_in_a_mapping_is_bad_input_and_no_finding(versions, tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        nim(versions, tmp_path, text)


def test_games_that_share_no_move_are_told_to_use_a_mapping(tmp_path):
    with pytest.raises(InputError, match=r"(?s)--mapping.*`rank 1 .*`deal_player \{index: 0\}`"):
        hunt("blackjack", tmp_path, against="blackjack", variant="os-turbo", checks="none")


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("blackjack", {"mapping": BLACKJACK}, "--mapping needs --against"),
        ("blackjack", {"against": "blackjak"}, "--against: .*did you mean blackjack"),
        ("blackjack", {"against": "blackjack", "mapping": "gone.map"}, "cannot read .*gone.map"),
        ("blackjack", {"against": "blackjack", "variant": "rlc-stock"}, "has no driver"),
        ("openspiel:nim", {"against": "openspiel:nim", "mapping": BLACKJACK}, "neither game"),
        ("openspiel:nim", {"against": "openspiel:nim", "vary_parameters": True}, "only one of"),
        ("openspiel:nim", {"against": "openspiel:nim", "entry": "play"}, "--entry applies only"),
    ],
)
def test_options_that_do_not_go_together_are_refused(tmp_path, game, options, cause):
    with pytest.raises(InputError, match=cause):
        hunt(game, tmp_path, **options)


@pytest.fixture
def read(builds, tmp_path):
    statements = game_model(builds, shipped_games()["blackjack"].rl).statements

    def read(content):
        path = tmp_path / "moves.map"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_mapping(path, statements)

    return read


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", " \r\n").encode(),
        lambda text: text.replace("    ", "\t").encode(),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode("cp1252"),
        lambda text: "".join(f"  {line}\n" for line in text.split("\n")).encode(),
        lambda text: text.replace("> rank", ">  Chance: rank ").replace("}\n", "} # a\n").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(read, saved):
    text = BLACKJACK.read_text()
    assert read(saved(text)) == read(text)


def test_signs_of_the_format_can_be_part_of_a_move(read):
    rule = read(r"hit(i) -> Qh4# \{a\;b\} {i}é; \\ \#").rules["hit"]
    assert rule.steps == (("Qh4# {a;b} ", Hole("i"), "é"), ("\\ #",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing", "maps no move"),
        ("\nstand = stay", r":2: expected ACTION\(ARGUMENTS\) -> MOVE"),
        ("stnad -> stay", ":1: the RL game has no action stnad; did you mean stand"),
        ("hit -> hit", r"as in hit\(index\)"),
        ("hit(Int index) -> hit", r"as in hit\(index\)"),
        ("hit(game) -> hit", "other than `game`"),
        ("stand -> a\nstand() -> b", ":2: line 1 already maps stand"),
        ("hit(i) -> rank {i", "a { stands alone"),
        ("hit(i) -> rank {}", "nothing between"),
        ("hit(i) -> hit;", "a move is missing"),
        ("stand -> a\1", "expected ACTION"),
    ],
)
def test_a_slip_is_named_with_its_line(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
