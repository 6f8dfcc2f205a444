import json
import subprocess
import sys
import unicodedata

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from gamefuzz.config import load_experiment, shipped_configs
from gamefuzz.config.experiment import StrategySettings
from gamefuzz.config.schema import config_schema
from gamefuzz.errors import InputError
from gamefuzz.model.games import OpenSpielSource, RuleBookSource
from gamefuzz.paths import shipped

GAME = "games: {blackjack: {depths: [1]}}\n"
PLAIN = """\
name: café
cap: 150s
trials: 1000
variants: [rlc-full, rlc-no-fsm]
give_up_after: 2
games:
  tic_tac_toe:
    depths: [3]
"""
EVERY_KEY = """\
name: example
cap: 2.5m
trials: 10
seed: 7
variants:
  - rlc-full
  - os-whitebox
  - {use: rlc-full, label: no-ramp, libfuzzer: {len_control: 0}, trials: 2}
engines: [libfuzzer]
sanitizer: address
libfuzzer: {len_control: 50, max_len: 512}
hang_limit: 5s
memory_limit: 1GB
give_up_after: 1
games:
  blackjack: {depths: {from: 1, to: 8, step: 3}}
  crazy_eights: {depths: [9, 1, {from: 4, to: 5}, 5], trials: 4}
  mine: {rl: mine.rl, include: ., entry: nim(3), depths: 2}
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "mine.rl").touch()

    def load(content, name="trial.yaml"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_experiment(path)

    return load


def test_defaults(load):
    experiment = load(GAME, "My first try.yaml")
    assert (experiment.name, experiment.cap_seconds, experiment.seed) == ("My-first-try", 150, 1)
    assert (experiment.hang_limit_seconds, experiment.give_up_after) == (25, None)
    assert (experiment.sanitizer, experiment.engines) == ("none", ("libfuzzer",))
    assert [(cell.trials, cell.settings) for cell in experiment.cells()] == [(10, {})] * 6


def test_every_key(load, tmp_path):
    experiment = load(EVERY_KEY)
    assert (experiment.name, experiment.cap_seconds, experiment.seed) == ("example", 150, 7)
    assert (experiment.hang_limit_seconds, experiment.memory_limit_mb) == (5, 1024)
    assert (experiment.sanitizer, experiment.give_up_after) == ("address", 1)
    assert [
        (cell.game.name, cell.label, cell.depths, cell.trials, cell.settings["len_control"])
        for cell in experiment.cells()
    ] == [
        ("blackjack", "rlc-full", (1, 4, 7), 10, 50),
        ("blackjack", "os-whitebox", (1, 4, 7), 10, 50),
        ("blackjack", "no-ramp", (1, 4, 7), 2, 0),
        ("crazy_eights", "rlc-full", (1, 4, 5, 9), 4, 50),
        ("crazy_eights", "os-whitebox", (1, 4, 5, 9), 4, 50),
        ("crazy_eights", "no-ramp", (1, 4, 5, 9), 2, 0),
        ("mine", "rlc-full", (2,), 10, 50),
        ("mine", "no-ramp", (2,), 2, 0),
    ]
    (note,) = experiment.notes
    assert ":18: games.mine: has no `openspiel` implementation, so os-whitebox" in note
    assert experiment.variants[2].variant.options == {"libfuzzer": {"len_control": 0}}
    assert experiment.cells()[2].settings == {"len_control": 0, "max_len": 512}
    assert experiment.games[2].game.rl == RuleBookSource(
        tmp_path / "mine.rl", (tmp_path,), "nim(3)"
    )


TYPED = {
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.encode("utf-16"),
    "ansi": PLAIN.encode("cp1252"),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "decomposed accent": unicodedata.normalize("NFD", PLAIN),
    "no-break spaces": PLAIN.replace(" ", "\N{NO-BREAK SPACE}"),
    "tab after a colon": PLAIN.replace(": ", ":\t"),
    "document markers": f"---\n{PLAIN}...\n---\n",
    "json": json.dumps(yaml.safe_load(PLAIN)),
    "quoted number": PLAIN.replace("1000", "'1000'"),
    "exponent": PLAIN.replace("1000", "1e3"),
    "spaced unit": PLAIN.replace("150s", "150 s"),
    "two units": PLAIN.replace("150s", "2m30s"),
    "variant spelling": PLAIN.replace("rlc-full, rlc-no-fsm", "RLC_Full, no-fsm"),
    "game spelling": PLAIN.replace("tic_tac_toe", "tic-tac-toe"),
    "key spelling": PLAIN.replace("give_up_after", "Give-Up-After"),
    "single depth": PLAIN.replace("[3]", "3"),
    "anchor": "x-deep: &deep [3]\n" + PLAIN.replace("[3]", "*deep"),
    "merge": "x-a: &a {depths: 3}\nx-b: &b {depths: 9}\n"
    + PLAIN.replace("depths: [3]", "<<: [*a, *b]"),
    "reused anchor": "x-a: &a 9\nx-b: &a 3\n" + PLAIN.replace("[3]", "*a"),
    "merge of another spelling": "x-a: &a {Depths: 9}\n" + PLAIN + "    <<: *a\n",
    "big-endian utf-16": f"\ufeff{PLAIN}".encode("utf-16-be"),
    "shift-jis comment": f"# 三目並べ、\n{json.dumps(yaml.safe_load(PLAIN))}".encode("shift_jis"),
    "overridden merge": "x-a: &a {depths: 9}\n" + PLAIN + "    <<: *a\n",
}


@pytest.mark.parametrize("form", TYPED)
def test_a_config_means_the_same_however_it_is_typed(load, form):
    assert load(TYPED[form]) == load(PLAIN)


@pytest.mark.parametrize("written", ["mes jeux/dé 1.rl", r"mes jeux\dé 1.rl", "~/mes jeux/dé 1.rl"])
def test_paths_are_relative_to_the_config(load, tmp_path, monkeypatch, written):
    monkeypatch.setenv("HOME", str(tmp_path))
    game = tmp_path / "mes jeux" / "dé 1.rl"
    game.parent.mkdir()
    game.touch()
    experiment = load(f"games:\n  no:\n    rl: {written}\n")
    assert experiment.games[0].game.rl.path == game
    assert {cell.game.name for cell in experiment.cells()} == {"no"}
    assert len(experiment.cells()) == 4


def test_openspiel_games(load, tmp_path):
    (tmp_path / "nim.cc").touch()
    experiment = load("games: {a: {openspiel: nim.cc, spec: nim(n=2)}, b: {openspiel: go(komi=1)}}")
    assert [played.game.openspiel for played in experiment.games] == [
        OpenSpielSource(tmp_path / "nim.cc", "nim(n=2)"),
        OpenSpielSource(spec="go(komi=1)"),
    ]


def test_strategies(load, tmp_path):
    experiment = load(
        "games: {blackjack: {template: mine.rl}}\n"
        "strategies:\n  use: [ia, II.B]\n  messages: 50\n  mix:\n    iib: 0,25\n    III: .75\n"
    )
    mix = (("II.b", 0.25), ("III", 0.75))
    assert experiment.strategies == StrategySettings(("I.a", "II.b"), 50, 200, mix)
    assert experiment.games[0].template == tmp_path / "mine.rl"


def laughs(levels):
    lines = ["x-0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]"]
    lines += (f"x-{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, levels))
    return "\n".join(lines)


REFUSED = [
    ("", 1, "needs the key `games`"),
    ("- a\n", 1, "expected `key: value`"),
    (f"{GAME}cap: 1\ncap: 2\n", 3, "duplicate key 'cap', first given on line 2"),
    ("games:\n  tic-tac-toe:\n  tic_tac_toe:\n", 3, "duplicate key"),
    (f"{GAME}trails: 3\n", 2, "did you mean trials?"),
    (f"{GAME}libfuzzer:\n  max_len: 1\n  len_contrl: 0\n", 4, "did you mean len_control?"),
    (f"{GAME}libfuzzer: {{runs: 5}}\n", 2, "cannot be set, because a trial ends"),
    (f"{GAME}variants:\n  - rlc-full\n  - rlc-ful\n", 4, "did you mean rlc-full?"),
    (f"{GAME}variants:\n  - no-fsm\n  - rlc-no-fsm\n", 4, "listed twice"),
    (f"{GAME}variants: []\n", 2, "is empty"),
    (f"{GAME}variants: [{{label: x}}]\n", 2, "needs the key `use`"),
    (f"{GAME}variants: [{{use: rlc-full, label: =cmd}}]\n", 2, "cannot be a name"),
    (f"{GAME}variants: [{{use: rlc-full, label: os-whitebox}}]\n", 2, "another variant's name"),
    (f"{GAME}variants: [{{use: rlc-turbo, libfuzzer: {{max_len: 3}}}}]\n", 2, "at least 4"),
    (f"{GAME}engines: libfuzer\n", 2, "did you mean libfuzzer?"),
    (f"{GAME}engines: [libfuzzer, libFuzzer]\n", 2, "listed twice"),
    (f"{GAME}sanitizer: adress\n", 2, "did you mean address?"),
    (f"{GAME}trials: 010\n", 2, "ambiguous"),
    (f"{GAME}trials:\n", 2, "has no value"),
    (f"{GAME}trials: [1, 2]\n", 2, "single value"),
    (f"{GAME}cap: 2:30\n", 2, "ambiguous"),
    (f"{GAME}name: ../up\n", 2, "cannot be a name"),
    (f"{GAME}name: published\n", 2, "kept for published results"),
    (f"{GAME}trials: 1e6\n", 2, "6,000,000 trials in all"),
    (f"{GAME}---\n{GAME}", 2, "second document"),
    (f"{GAME}seed: !!python/name:os.getcwd ''\n", 2, "not supported"),
    (f"{GAME}seed: *nowhere\n", 2, "&nowhere"),
    (f"{GAME}x-a: &a [*a]\n", 2, "complete &a"),
    (f"{GAME}x-a: &a rlc-ful\nvariants:\n- *a\n", 4, "unknown variant 'rlc-ful'"),
    ("x-a: &a\n  depths: 0\ngames:\n  blackjack: {<<: *a}\n", 2, "at least 1, not 0"),
    (f"{GAME}seed: \0\n", 2, "is not text"),
    (f"{GAME}<<: 3\n", 2, "merges a mapping"),
    ("games:\n\tblackjack:\n", 2, "indented with a tab"),
    ("games: {blackjack: {depths: [1, 2}}\n", 1, "not valid YAML"),
    ("games:\n  blackjak:\n", 2, "did you mean blackjack?"),
    ("games:\n  - blackjack: {depths: 1}\n", 1, "no dash"),
    ("games:\n  blackjack:\n    depths:\n      - 1\n      - 0\n", 5, "at least 1, not 0"),
    ("games:\n  blackjack:\n    depths: {from: 5, to: 1}\n", 3, "is empty"),
    ("games:\n  blackjack:\n    depths: {from: 1, to: 5, step: 0}\n", 3, "at least 1"),
    ("games:\n  blackjack:\n    depths: {from:1, to: 5}\n", 3, "space after it"),
    ("games:\n  blackjack:\n    depths: []\n", 3, "is empty"),
    ("games:\n  blackjack:\n    depths: 1-5\n", 3, "a range such as"),
    ("games:\n  blackjack:\n    depths: [1,000]\n", 3, "ambiguous"),
    ("games:\n  blackjack:\n    depths: {from: 1, to: 2e9}\n", 3, "too many depths"),
    ("games:\n  blackjack:\n    entry: play\n", 3, "only beside `rl"),
    ("games:\n  mine:\n    rl: gone.rl\n", 3, "no file 'gone.rl'"),
    (f"games:\n  mine:\n    rl: {'x' * 5000}.rl\n", 3, "no file"),
    ('games:\n  mine:\n    rl: "C:\\games\\mine.rl"\n', 3, "backslash"),
    ("games:\n  mine:\n    openspiel: mine.rl\n", 3, "not a C++ file"),
    ("games:\n  ../x: {rl: mine.rl}\n", 2, "cannot be a name"),
    ("games: {m: {rl: mine.rl}}\nvariants:\n- rlc-full\n- os-whitebox\n", 4, "none for m"),
    ("variants: os-whitebox\ngames:\n  blackjack:\n  m: {rl: mine.rl}\n", 4, "`openspiel` impl"),
    (f"{GAME}strategies:\n  use:\n  - III\n  - V\n", 5, "unknown strategy 'V'"),
    (f"{GAME}strategies:\n  mix:\n    I.a: 1\n    Ia: 1\n", 5, "listed twice"),
    (f"{GAME}strategies:\n  mix: {{III: 0}}\n", 3, "every weight is 0"),
    (f"{GAME}strategies:\n  mix: {{III: -1}}\n", 3, "not a weight"),
    (f"{GAME}strategies:\n  mix: [III]\n", 3, "expected `key: value`"),
    (laughs(30), 5, "once aliases are expanded"),
    ("games: " + "[" * 100, 1, "nested more than"),
]


@pytest.mark.parametrize(("text", "line", "cause"), REFUSED, ids=[case[2] for case in REFUSED])
def test_a_refusal_names_the_file_the_line_and_the_cause(load, tmp_path, text, line, cause):
    with pytest.raises(InputError) as refusal:
        load(text)
    assert str(refusal.value).startswith(f"{tmp_path}/trial.yaml:{line}: ")
    assert cause in str(refusal.value)
    assert len(str(refusal.value).splitlines()) == 1


def test_several_problems_are_shown_at_once(load):
    with pytest.raises(InputError, match=r"(?s):1: cap: .*\n.*:2: trials: "):
        load(f"cap: soon\ntrials: many\n{GAME}")


def test_a_large_file_is_refused(load):
    with pytest.raises(InputError, match="over 1 MB"):
        load(GAME + "#" * 2**20)


def test_a_missing_config(tmp_path):
    with pytest.raises(InputError, match="did you mean quick"):
        load_experiment("quik")
    with pytest.raises(InputError, match="no config file"):
        load_experiment(tmp_path / "quick.yaml")


def test_a_file_comes_before_a_shipped_config(load, tmp_path, monkeypatch):
    mine = load(GAME, "quick.yaml")
    monkeypatch.chdir(tmp_path)
    assert load_experiment("quick.yaml") == mine != load_experiment("quick")


@given(
    start=st.integers(0, len(EVERY_KEY)),
    length=st.integers(0, 12),
    text=st.text("{}[]:,&*!-?|#'\" \n\t0a~é", max_size=4),
)
def test_any_edit_is_read_or_refused_with_a_line(tmp_path_factory, start, length, text):
    path = tmp_path_factory.getbasetemp() / "edited.yaml"
    path.with_name("mine.rl").touch()
    path.write_text(EVERY_KEY[:start] + text + EVERY_KEY[start + length :], encoding="utf-8")
    try:
        outcome = load_experiment(path).trial_count
    except InputError as error:
        outcome = int(str(error).removeprefix(f"{path}:").partition(":")[0])
    assert outcome >= 1


def test_the_shipped_grids():
    assert load_experiment("thesis").trial_count == 2580
    quick = load_experiment("quick")
    assert len(quick.cells()) == 18
    assert quick.trial_count * quick.cap_seconds / 2 <= 6 * 60


def test_the_schema_is_current():
    assert shipped("configs/schema.json").read_text() == config_schema(), (
        "run: python -m gamefuzz.config.schema > configs/schema.json"
    )


def test_the_schema_agrees_with_the_loader():
    schema = json.loads(config_schema())
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    shipped_texts = [path.read_text() for path in shipped_configs().values()]
    for text in (EVERY_KEY, TYPED["anchor"], TYPED["exponent"], *shipped_texts):
        validator.validate(yaml.safe_load(text))
    for text in ("{}", f"{GAME}trails: 1", f"{GAME}trials: 0", "games: {blackjack: {depths: [0]}}"):
        assert not validator.is_valid(yaml.safe_load(text))


def test_running_an_experiment_needs_no_pandas():
    check = "import sys, gamefuzz.config, gamefuzz.storage.writer; print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "False\n"
