"""What a results folder keeps of a user's parts and plug-ins, and what the commands say of them."""

import hashlib
import os
import subprocess
import sys

import pytest

from gamefuzz import compare, load_experiment, load_results, select, write_report
from gamefuzz.errors import InputError
from gamefuzz.report.provenance import provenance_section
from gamefuzz.storage.rows import Outcome, TrialRow
from gamefuzz.storage.writer import open_results

CONFIG = """\
games: {nim: {rl: nim.rl}}
aflpp: {schedule: rare}
variants:
  - use: rlc-full
    label: mine
    mutator: mine.c
    decoder: wide.c
    corpus: seeds
    libfuzzer: {dict: words.dict, use_cmp: 0}
"""
FILES = {
    "nim.rl": "act play() -> Game:\n  act take(Int n)\n",
    "mine.c": '#include "help.h"\n',
    "help.h": "int help;\n",
    "wide.c": "int wide;\n",
    "seeds/one": "1\n",
    "words.dict": '"go"\n',
    "trial.yaml": CONFIG,
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def store_a_trial(folder, out="out"):
    with open_results(folder / out, load_experiment(folder / "trial.yaml")) as store:
        store.append(TrialRow("nim", "mine", "libfuzzer", 1, 1, 7, Outcome.FOUND, 1.0, 5))
    return load_results(folder / out).manifest


@pytest.fixture
def manifest(tmp_path):
    write(tmp_path, FILES)
    return store_a_trial(tmp_path)


def test_each_file_is_copied_hashed_and_shown(manifest, tmp_path):
    facts, _, parts = provenance_section(select(tmp_path / "out")).blocks
    assert [row[1:3] for row in parts.table.rows] == [
        ["mutator", "mine.c"],
        ["mutator", "help.h"],
        ["decoder", "wide.c"],
        ["corpus", "one"],
        ["libfuzzer.dict", "words.dict"],
    ]
    for label, role, name, digest in parts.table.rows:
        content = (tmp_path / "out/parts" / label / role / name).read_bytes()
        assert content.decode() == FILES.get(name, FILES["seeds/one"])
        assert hashlib.sha256(content).hexdigest() == digest
    assert dict(facts.rows)["mine"].startswith(
        "rlc-full -use_cmp=0 aflpp.schedule=rare mutator=mine.c ("
    )


@pytest.mark.parametrize(
    ("name", "text", "change"),
    [
        ("mine.c", "int other;\n", "mutator was mine.c"),
        ("help.h", "int other;\n", "mutator was mine.c"),
        ("wide.c", "int other;\n", "decoder was wide.c"),
        ("seeds/one", "1\r\n", "corpus was 1 files"),
        ("seeds/two", "2", "and is now 2 files"),
        ("words.dict", '"stop"\n', "libfuzzer.dict was words.dict"),
        ("trial.yaml", CONFIG.replace("rare", "fast"), "aflpp.schedule was rare and is now fast"),
        ("trial.yaml", CONFIG.replace("mutator: mine.c", ""), "and is now not set"),
    ],
)
def test_a_changed_part_stops_a_resume_and_warns_compare(manifest, tmp_path, name, text, change):
    write(tmp_path, {name: text})
    with pytest.raises(InputError, match=f"mine: .*{change}"):
        store_a_trial(tmp_path)
    assert (tmp_path / "out/parts/mine/mutator/help.h").read_text() == FILES["help.h"]
    store_a_trial(tmp_path, "new")
    assert "the set-up of mine differs" in compare(tmp_path / "out", tmp_path / "new").warnings[0]


def test_other_line_ends_are_no_change_to_code(manifest, tmp_path):
    write(tmp_path, {"help.h": "int help;\r\n"})
    assert store_a_trial(tmp_path).config == manifest.config


PLUG_IN = {
    "extra.py": """\
from dataclasses import replace
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.plugins import BUILT_IN_VARIANTS
VARIANT = replace(BUILT_IN_VARIANTS["rlc-full"], name="rlc-extra", summary="one more")
ENGINE = replace(LIBFUZZER, name="other", summary="another", aliases={"n": "max_len"})
""",
    "extra-1.5.dist-info/METADATA": "Metadata-Version: 2.1\nName: extra\nVersion: 1.5\n",
    "extra-1.5.dist-info/entry_points.txt": """\
[gamefuzz.variants]
good = extra:VARIANT
broken = extra_missing:VARIANT
[gamefuzz.engines]
good = extra:ENGINE
""",
}
STORE = """\
from pathlib import Path
from gamefuzz import load_experiment
from gamefuzz.storage.rows import Outcome, TrialRow
from gamefuzz.storage.writer import open_results
with open_results(Path("out"), load_experiment("trial.yaml")) as store:
    store.append(TrialRow("nim", "rlc-extra", "other", 1, 1, 7, Outcome.FOUND, 1.0, 5))
"""


@pytest.fixture
def with_plug_in(tmp_path):
    """Runs Python where the plug-in is installed, which it is not for the test itself."""
    (tmp_path / "site").mkdir()
    write(tmp_path / "site", PLUG_IN)
    path = os.pathsep.join(filter(None, [str(tmp_path / "site"), os.environ.get("PYTHONPATH")]))
    variables = {**os.environ, "PYTHONPATH": path, "GAMEFUZZ_BUILDER": "host"}
    return lambda *arguments: subprocess.check_output(
        [sys.executable, *arguments], cwd=tmp_path, env=variables, text=True
    )


def test_list_and_doctor_name_the_plug_ins_and_those_that_failed(with_plug_in):
    listed, diagnosed = (with_plug_in("-m", "gamefuzz", it) for it in ("list", "doctor"))
    assert "one more (from extra==1.5)\n" in listed
    assert "another (from extra==1.5)\n" in listed
    assert "the variant rlc-extra, from extra==1.5\n" in diagnosed
    assert "the engine other, from extra==1.5\n" in diagnosed
    for text in (listed, diagnosed):
        assert "the plug-in broken of extra is left out (ModuleNotFoundError" in text


def test_results_are_reported_without_their_plug_in(with_plug_in, tmp_path):
    config = "games: {nim: {rl: nim.rl}}\ntrials: 1\nvariants: rlc-extra\nengines: other\n"
    write(tmp_path, {**FILES, "trial.yaml": config + "other: {n: 9}\n"})
    with_plug_in("-c", STORE)
    with pytest.raises(InputError, match="unknown key 'other'"):
        load_experiment(tmp_path / "trial.yaml")
    write_report(tmp_path / "out", tmp_path / "report")
    facts = (tmp_path / "report/tables/provenance.csv").read_text()
    assert "rlc-extra,rlc-extra from extra==1.5 other.max_len=9\n" in facts
    assert "engine other,from extra==1.5\n" in facts
