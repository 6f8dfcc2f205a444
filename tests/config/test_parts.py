"""A variant's own mutator, decoder and corpus, and the options of the engines."""

import json

import jsonschema
import pytest
import yaml

from gamefuzz.config import load_experiment
from gamefuzz.config.schema import config_schema
from gamefuzz.errors import InputError

FILES = {
    "mine.c": b'#include "lib/help.h"\n',
    "lib/help.h": b"int help;\n",
    "words.dict": b'"go"\n',
    "seeds/b": b"22",
    "seeds/a": b"1",
    "seeds/.DS_Store": b"x",
    "empty/nothing": b"",
}


@pytest.fixture
def load(tmp_path):
    for name, content in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)

    def load(text):
        (tmp_path / "trial.yaml").write_text(f"games: blackjack\n{text}\n")
        return load_experiment(tmp_path / "trial.yaml")

    return load


def entry(*lines, use="rlc-full"):
    """A variant whose given keys start on line 5 of the config."""
    return "\n  ".join([f"variants:\n- use: {use}", "label: mine", *lines])


def test_parts_are_read_with_all_their_files(load):
    experiment = load(entry("mutator: mine.c", "decoder: mine.c", "corpus: seeds/"))
    variant = experiment.variants[0].variant
    code = tuple((name, FILES[name]) for name in ("mine.c", "lib/help.h"))
    assert variant.mutator.files == variant.decoder.files == code
    assert variant.corpus.files == (("a", b"1"), ("b", b"22"))
    assert experiment.notes == ()


def test_options_are_read_as_typed_and_the_entry_wins(load):
    experiment = load(
        "engines: [libfuzzer, aflpp]\n"
        + "libFuzzer: {-Use-Value-Profile: yes, mutate_depth: 2, max_len: 1e3}\n"
        + "aflpp: {-p: Rare, AFL_DISABLE_TRIM: 1}\n"
        + entry("libfuzzer: {mutate_depth: 9, dict: words.dict}")
    )
    libfuzzer, aflpp = (dict(cell.settings) for cell in experiment.cells())
    assert libfuzzer.pop("dict").files == (("words.dict", FILES["words.dict"]),)
    assert libfuzzer == {"use_value_profile": 1, "mutate_depth": 9, "max_len": 1000}
    assert aflpp == {"schedule": "rare", "AFL_DISABLE_TRIM": 1, "max_len": 1000}


REFUSED = [
    (entry("libfuzzer: {use_value_profil: 1}"), 5, "did you mean use_value_profile?"),
    ("aflpp:\n  p: fast\n  shedule: fast", 4, "did you mean schedule?"),
    ("aflpp: {schedule: exploer}", 2, "did you mean explore?"),
    ("aflpp:\n  p: fast\n  schedule: coe", 4, "schedule is given twice"),
    ("libfuzer: {max_len: 1}", 2, "did you mean libfuzzer?"),
    ("libfuzzer: {-max_len=5}", 2, "write it as `name: value`"),
    ("libfuzzer: -max_len=5", 2, "expected `key: value`"),
    ("libfuzzer:\n  max_len: 9\n  timeout: 5", 4, "set `hang_limit`"),
    ("libfuzzer: {mutate_depth: deep}", 2, "not a whole number"),
    ("libfuzzer: {use_cmp: 2}", 2, "neither true nor false"),
    ("libfuzzer: {max_len: [1]}", 2, "single value, not a list"),
    ("libfuzzer: {max_len: 0}", 2, "at least 1"),
    ("libfuzzer: {max_len: }", 2, "has no value"),
    ("libfuzzer: {dict: gone.dict}", 2, "no file 'gone.dict'"),
    (entry("mutater: mine.c"), 5, "did you mean mutator?"),
    (entry("mutator: gone.c"), 5, "no file 'gone.c'"),
    (entry("mutator: [mine.c]"), 5, "single value, not a list"),
    (entry("decoder: words.dict"), 5, "not a C or C++ file"),
    (entry("decoder: lib"), 5, "no file 'lib'"),
    (entry("corpus: mine.c"), 5, "no folder 'mine.c'"),
    (entry("corpus: empty"), 5, "holds no input"),
    (entry("corpus: seeds", "libfuzzer: {max_len: 1}"), 3, "the seed 'b' has 2 bytes"),
    (entry("decoder: mine.c", use="rlc-turbo"), 3, "give a `mutator` too"),
    (entry("decoder: mine.c", use="rlc-stock"), 3, "cannot take a decoder"),
    (entry("mutator: mine.c") + "\nengines: aflpp", 3, "would never call this mutator"),
    (entry("mutator: mine.c", use="rlc-explore"), 3, "writes its own inputs"),
    (entry("decoder: mine.c", use="os-explore"), 3, "cannot take a mutator or a decoder"),
    (entry(use="rlc-explore") + "\nengines: aflpp", 3, "which aflpp never calls"),
]


@pytest.mark.parametrize(("text", "line", "cause"), REFUSED, ids=[case[2] for case in REFUSED])
def test_a_refusal_names_the_line_and_the_cause(load, tmp_path, text, line, cause):
    with pytest.raises(InputError) as refusal:
        load(text)
    assert str(refusal.value).startswith(f"{tmp_path}/trial.yaml:{line}: ")
    assert cause in str(refusal.value)


def test_what_would_mislead_is_noted(load):
    unlabelled, unused = load("aflpp: {p: rare}\nvariants: {use: rlc-full, corpus: seeds}").notes
    assert "give it a `label`" in unlabelled
    assert "schedule will have no effect" in unused


def test_the_schema_knows_parts_and_options():
    validator = jsonschema.Draft202012Validator(json.loads(config_schema()))
    good = entry("mutator: a.c", "corpus: b", "libfuzzer: {use_cmp: 0}", "aflpp: {p: rare}")
    validator.validate(yaml.safe_load(f"games: nim\n{good}"))
    for bad in ("libfuzzer: {use_cpm: 0}", "libfuzzer: {runs: 5}", entry("aflpp: {p: slow}")):
        assert not validator.is_valid(yaml.safe_load(f"games: nim\n{bad}"))
