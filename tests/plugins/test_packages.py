"""The examples and other plug-ins, beside a gamefuzz that is installed from its wheel."""

import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from gamefuzz.paths import shipped
from gamefuzz.storage.reader import load_results

pytestmark = pytest.mark.xdist_group("plugins")


def install(project, site):
    (wheel,) = WheelBuilder(str(project)).build(directory=str(site), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    return site


@pytest.fixture(scope="module")
def core(tmp_path_factory):
    return install(shipped("."), tmp_path_factory.mktemp("core"))


@pytest.fixture(scope="module")
def noise(tmp_path_factory):
    return install(shipped("examples/engine"), tmp_path_factory.mktemp("noise"))


def gamefuzz(command, cwd, *sites, status=0):
    done = subprocess.run(
        [sys.executable, "-m", "gamefuzz", *command.split()],
        cwd=cwd,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sites))},
        capture_output=True,
        text=True,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    ("name", "subject"), [("mutator", "mine"), ("decoder", "wide"), ("engine", "noise")]
)
def test_an_example_is_run_reported_bundled_and_verified(core, noise, tmp_path, name, subject):
    sites = (core, noise) if name == "engine" else (core,)
    project = shutil.copytree(shipped("examples") / name, tmp_path / "project")
    gamefuzz(f"run {name}.yaml --out ../results", project, *sites)
    shutil.rmtree(project)
    trials = load_results(tmp_path / "results").trials
    own = trials[(trials.variant == subject) | (trials.engine == subject)]
    assert set(own.outcome) == {"found"}

    # Neither of these needs the plug-in.
    gamefuzz("bundle results --out it.zip", tmp_path, core)
    with zipfile.ZipFile(tmp_path / "it.zip") as bundle:
        (page,) = [it for it in bundle.namelist() if it.endswith("/report/index.html")]
        assert subject in bundle.read(page).decode()

    (elsewhere := tmp_path / "elsewhere").mkdir()
    shutil.move(tmp_path / "it.zip", elsewhere)
    shutil.rmtree(tmp_path / "results")
    checked = gamefuzz("verify it.zip --replay --rerun 3", elsewhere, *sites)
    assert f"findings replayed: {len(trials)}, trials repeated: 3" in checked
    if name == "engine":
        assert "gamefuzz-noise==1.0" in gamefuzz("verify it.zip", elsewhere, core)
        refusal = gamefuzz("verify it.zip --replay", elsewhere, core, status=2)
        assert "install its plug-ins beside gamefuzz: gamefuzz-noise==1.0" in refusal


def test_plugins_that_fail_to_load_are_named_and_break_nothing(core, noise, tmp_path):
    (info := tmp_path / "faulty-2.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: faulty\nVersion: 2\n")
    (info / "entry_points.txt").write_text(
        "[gamefuzz.variants]\nabsent = nowhere:X\nleaves = leaving:X\n"
        "taken = gamefuzz.variants:THESIS_VARIANTS\n[gamefuzz.engines]\nodd = math:pi\n"
    )
    (tmp_path / "leaving.py").write_text("raise SystemExit(9)")
    listed = gamefuzz("list", tmp_path, core, noise, tmp_path)
    assert dict(re.findall(r"the plug-in (\w+) of faulty is left out \((\w+)", listed)) == {
        "absent": "ModuleNotFoundError",
        "leaves": "SystemExit",
        "taken": "ValueError",
        "odd": "TypeError",
    }
    assert {"rlc-full", "rlc-profiled", "libfuzzer", "noise"} <= set(listed.split())
    gamefuzz("run quick --dry-run", tmp_path, core, tmp_path)


def test_the_page_quotes_the_examples_as_they_are():
    page = shipped("docs/your-fuzzer.md").read_text()
    files = [it.read_text() for it in shipped("examples").rglob("*.*") if it.suffix != ".pyc"]
    quotes = re.findall(r"(?s)```(?:c|yaml|toml|python)\n(.*?)```", page)
    assert len(quotes) >= 4
    assert [quote for quote in quotes if not any(quote in file for file in files)] == []
