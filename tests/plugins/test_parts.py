"""A mutator, a decoder, a corpus and engine options change what they name, and nothing else."""

import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import gamefuzz
from gamefuzz.engines import Search
from gamefuzz.engines.aflpp import AFLPP
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.errors import InputError, MachineError
from gamefuzz.model.games import shipped_games
from gamefuzz.model.variants import Feedback
from gamefuzz.plugins import BUILT_IN_VARIANTS, read_code
from gamefuzz.runtime.record import Ending
from gamefuzz.workflows.bundles.verify import verify_bundle
from support.runs import LOCK

PARTS = Path(__file__).with_name("parts")
FULL = BUILT_IN_VARIANTS["rlc-full"]
BLACKJACK = shipped_games()["blackjack"]


def exec_counts(bench, variant, seeds, **settings):
    """The execs that each seed takes to blackjack's bug, under the flags of a real trial."""
    target, flags = bench.build(BLACKJACK, variant), LIBFUZZER.flags(Search(1, settings))
    records = [bench.fuzz(target, 10**7, *flags, f"-seed={seed}", depth=15) for seed in seeds]
    assert {record.ending for record in records} == {Ending.PLANTED_BUG}
    return [record.execs for record in records]


def test_a_mutator_that_calls_libfuzzers_own_is_within_noise_of_it(bench):
    passing = replace(FULL, mutator=read_code(PARTS / "passing.c"))
    ours, plain = (np.log(exec_counts(bench, it, range(1, 61))) for it in (passing, FULL))
    assert list(ours) != list(plain), "the mutator was not called"
    low, high = np.exp(stats.ttest_ind(ours, plain).confidence_interval(0.99))
    assert 2 / 3 < low < 1 < high < 3 / 2


def test_a_decoder_that_restates_ours_repeats_every_exec_count(bench):
    restated = replace(FULL, decoder=read_code(PARTS / "restated.c"))
    assert exec_counts(bench, restated, range(1, 11)) == exec_counts(bench, FULL, range(1, 11))


def test_an_option_that_is_switched_off_changes_no_exec_count(bench):
    plain, off, on = (
        exec_counts(bench, FULL, range(1, 6), **settings)
        for settings in ({}, {"use_value_profile": 0, "shrink": 0}, {"use_value_profile": 1})
    )
    assert off == plain != on


def test_other_feedback_and_another_mutator_leave_the_decoder_alone(bench):
    other = replace(FULL, feedback=Feedback.STATE, mutator=read_code(PARTS / "passing.c"))
    data = np.random.default_rng(1).bytes(40)
    ours, plain = (bench.trace(bench.build(BLACKJACK, it), data, 1000) for it in (other, FULL))
    assert len(plain.moves) > 10
    assert ours.moves == plain.moves


def test_libfuzzers_table_has_each_flag_that_the_real_one_lists(bench):
    binary = bench.build(BLACKJACK).binary
    usage = subprocess.run([binary, "-help=1"], capture_output=True, text=True).stderr
    listed = set(re.findall(r"(?m)^ (\w+) *\t", usage))
    allowed = {name for name, option in LIBFUZZER.options.items() if not option.refusal}
    assert allowed <= listed <= set(LIBFUZZER.options)


def test_a_variable_that_afl_fuzz_reads_is_allowed_though_its_help_omits_it():
    binary = Path(shutil.which("afl-fuzz")).read_bytes()
    known = [name for name, it in AFLPP.options.items() if name[:4] == "AFL_" and not it.refusal]
    known = [name for name in known if f"\0{name}\0".encode() in binary]
    assert "AFL_KEEP_TIMEOUTS" in known
    flags = AFLPP.flags(Search(1, dict.fromkeys(known, 2)))
    assert {f"{name}=2" for name in known} <= set(flags)


def test_an_option_that_this_afl_fuzz_lacks_is_refused(tmp_path, monkeypatch):
    fake = tmp_path / "afl-fuzz"
    fake.write_text("#!/bin/sh\nprintf 'afl-fuzz++4.04c\\n  -p schedule\\n'\n")
    fake.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert AFLPP.flags(Search(1, {"schedule": "rare"}))[-2:] == ("-p", "rare")
    with pytest.raises(MachineError, match=r"4\.04c has no option splice"):
        AFLPP.flags(Search(1, {"splice": 1}))


@pytest.mark.parametrize(
    ("role", "code", "message"),
    [
        ("mutator", '#include "my helper.h"\n', r"my parts/my helper\.h:2:9: error"),
        ("decoder", "int x;\n\nint y = z;\n", r"my parts/mine\.c:3:9: error"),
        ("mutator", "int x;\n", "does not define LLVMFuzzerCustomMutator"),
        ("decoder", "void decoder_open(void) {}\n", "decoder_pick, decoder_position, decoder_raw"),
    ],
)
def test_a_fault_in_a_part_points_at_the_users_file(bench, tmp_path, role, code, message):
    (folder := tmp_path / "my parts").mkdir()
    (folder / "my helper.h").write_text("\nint x = y;\n")
    (folder / "mine.c").write_text(code)
    with pytest.raises(InputError, match=message):
        bench.build(BLACKJACK, replace(FULL, **{role: read_code(folder / "mine.c")}))


def test_a_part_saved_on_windows_builds_like_a_clean_one(bench, tmp_path):
    saved = tmp_path / "RESTATED.C"
    saved.write_text((PARTS / "restated.c").read_text(), encoding="utf-8-sig", newline="\r\n")
    variant = replace(FULL, decoder=read_code(saved))
    assert exec_counts(bench, variant, [1]) == exec_counts(bench, FULL, [1])


def test_a_decoder_that_picks_out_of_range_is_blamed_and_not_the_game(bench, tmp_path):
    wild = (PARTS / "restated.c").read_text().replace("%= last + 1", "= last + 1")
    (tmp_path / "wild.c").write_text(wild)
    record = bench.fuzz(
        bench.build(
            LOCK.partition("\n\n")[2], replace(FULL, decoder=read_code(tmp_path / "wild.c"))
        )
    )
    assert record.ending is Ending.REFUSED
    assert "decoder" in record.message


def test_a_corpus_and_a_dictionary_reach_both_engines_and_travel_in_the_bundle(tmp_path):
    project = tmp_path / "project"
    (project / "seeds").mkdir(parents=True)
    (project / "lock.rl").write_text(LOCK)
    (project / "seeds/sevens, all").write_bytes(b"\x77" * 45)
    (project / "words.dict").write_text('"\\x77\\x77"\n')
    (project / "seeded.yaml").write_text(
        "trials: 1\nengines: [libfuzzer, aflpp]\ngames: {lock: {rl: lock.rl, depths: 90}}\n"
        "variants:\n- use: rlc-full\n  label: seeded\n  corpus: seeds/\n"
        "  libfuzzer: {dict: words.dict}\n  aflpp: {x: words.dict, p: rare}\n"
    )
    summary = gamefuzz.run(project / "seeded.yaml", tmp_path / "results")
    trials = gamefuzz.load_results(summary.folder).trials
    assert list(trials.outcome) == ["found", "found"]
    assert trials.execs.max() <= 2
    shutil.rmtree(project)
    bundle = gamefuzz.write_bundle(summary.folder, tmp_path / "seeded.zip")
    checked = verify_bundle(bundle.path, replay=True, rerun=1)
    assert (checked.mismatches, checked.replayed, checked.rerun) == ((), 2, 1)
