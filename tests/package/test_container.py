"""The repository's Dockerfile and the container builder, on real engines."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import gamefuzz
from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache, RecipeError
from gamefuzz.build.container_image import image_tag
from gamefuzz.build.host import HostToolchain
from gamefuzz.build.recipe import CC, Recipe
from gamefuzz.errors import BuildError, MachineError
from gamefuzz.model.games import shipped_games
from gamefuzz.model.limits import Limits
from gamefuzz.model.tracing import Conditions
from gamefuzz.paths import shipped
from gamefuzz.targets.rulebook.tracing.target import build_traced
from gamefuzz.workflows.diagnosis import Status, diagnose
from gamefuzz.workflows.strategies.serving import open_tracer
from support.containers import BASE_IMAGE, docker_service, podman_service, wait_until

# One worker runs them all, so each engine builds the image once.
pytestmark = pytest.mark.xdist_group("container")


@pytest.fixture(scope="module", params=[podman_service, docker_service])
def engine(request, pytestconfig, tmp_path_factory):
    with request.param() as service, pytest.MonkeyPatch.context() as patch:
        service.import_base(pytestconfig.cache.mkdir("base-image"))
        patch.setenv("DOCKER_HOST", service.address)
        patch.setenv("GAMEFUZZ_BASE_IMAGE", BASE_IMAGE)
        if service.name == "Docker":
            patch.setenv("GAMEFUZZ_BUILD_NETWORK", "host")  # It was started with no bridge.
        patch.setenv("GAMEFUZZ_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("GAMEFUZZ_CLANG", "no-clang-on-this-host")
        yield service


@pytest.fixture
def toolchain(engine):
    with open_toolchain("container") as opened:
        yield opened
    assert engine.containers() == []


def shell(script):
    return [("sh", "-c", script)]


def test_a_target_of_each_framework_is_built_and_finds_its_bug(engine, tmp_path):
    # OpenSpiel's core takes a minute to compile, and the image is the same under both engines.
    variants = ["rlc-full"] if engine.name == "Docker" else ["rlc-full", "os-whitebox"]
    config = tmp_path / "both.yaml"
    config.write_text(f"trials: 1\nvariants: {variants}\ngames: {{blackjack: {{depths: [2]}}}}")
    results = gamefuzz.load_results(gamefuzz.run(config, tmp_path / "out", builder="auto").folder)
    outcomes = dict(zip(results.trials.variant, results.trials.outcome, strict=True))
    assert outcomes == dict.fromkeys(variants, "found")
    image = engine.ask("inspect", "--format={{.Id}}", image_tag()).strip()
    assert image in (results.folder / "manifest.json").read_text()
    assert engine.containers() == []


@pytest.mark.parametrize("engine", [podman_service], indirect=True)
def test_a_part_and_a_second_game_are_built_and_a_finding_has_its_call_stack(engine, tmp_path):
    nim = shipped("games/examples/nim.rl")
    (found,) = gamefuzz.fuzz(nim, tmp_path / "out", against=nim, builder="container").findings
    assert any("nim.rl:15" in frame for frame in found.finding.stack)
    config = shipped("examples/decoder/decoder.yaml")
    assert gamefuzz.run(config, tmp_path / "wide", builder="container").counts.failed == 0


def test_a_traced_target_is_built_and_follows_data(toolchain, tmp_path):
    target = build_traced(BuildCache(toolchain, tmp_path), shipped_games()["tic_tac_toe"].rl)
    with open_tracer(target, Conditions(1, Limits(None, 25, 64), 1)) as tracer:
        traced = tracer.trace((target.syntax.read("mark {x: 7, y: 0}"),))
    x, y = ((0, leaf) for leaf in traced.parsed[0].leaves)
    assert (traced.counts, traced.operands(x), traced.uses(y)) == ((1,), (3,), [])


def test_set_up_wants_no_clang_beside_an_engine(engine, pytestconfig):
    script = pytestconfig.rootpath / "scripts/needs_clang.py"
    assert subprocess.check_output([sys.executable, script, "auto"], text=True) == "no\n"


def test_the_image_has_the_hosts_rlc_and_openspiel(toolchain, monkeypatch):
    monkeypatch.delenv("GAMEFUZZ_CLANG")
    inside, host = toolchain.identity, HostToolchain().identity
    assert (inside["rlc"], inside["open_spiel"]) == (host["rlc"], host["open_spiel"])
    assert inside["builder"] == "container"
    assert "clang version 19.1.7" in inside["clang"]
    assert inside["image"].startswith("sha256:")


def test_auto_takes_the_engine_and_reuses_the_image(engine, toolchain, capsys):
    with open_toolchain("auto") as again:
        assert again.identity == toolchain.identity
    (said,) = capsys.readouterr().err.splitlines()
    assert f"in a container on {engine.name}" in said


def test_doctor_needs_no_clang_beside_an_engine(toolchain):
    checks = {check.subject: check.status for check in diagnose("auto")}
    assert checks["image"] is Status.OK
    assert Status.MISSING not in checks.values()


def test_outputs_belong_to_the_user_and_run_on_the_host(toolchain, tmp_path):
    recipe = Recipe(
        "a program",
        commands=((CC, "a folder/it's.c", "-o", "program"),),
        outputs=("program",),
        files={"a folder/it's.c": b"int main(void) { return 42; }"},
    )
    program = BuildCache(toolchain, tmp_path).make(recipe) / "program"
    assert (program.stat().st_uid, program.stat().st_gid) == (os.getuid(), os.getgid())
    assert subprocess.run([program]).returncode == 42


def test_a_failed_command_gives_its_message_and_stops_the_rest(toolchain, tmp_path):
    failed = toolchain.run([*shell("echo why >&2; exit 7"), ("touch", "later")], tmp_path)
    assert (failed.status, failed.output) == (7, "why\n")
    assert not (tmp_path / "later").exists()
    recipe = Recipe("a slip", ((CC, "-c", "x.c"),), ("x.o",), {"x.c": b"int x = y;"})
    with pytest.raises(RecipeError, match=r"x\.c:1:9: error"):
        BuildCache(toolchain, tmp_path).make(recipe)


def test_commands_see_no_network_and_no_host_file(toolchain, tmp_path):
    devices = toolchain.run([("cat", "/proc/net/dev")], tmp_path).output.splitlines()[2:]
    assert "lo" in {line.split(":")[0].strip() for line in devices}
    assert toolchain.run([("cat", "/proc/net/route")], tmp_path).output.splitlines()[1:] == []
    assert toolchain.run([("test", "-e", __file__)], tmp_path).status == 1


def test_changing_an_input_spares_the_cache_entry_that_it_links_to(toolchain, tmp_path):
    cached, folder = tmp_path / "cached", tmp_path / "work"
    cached.write_text("old")
    folder.mkdir()
    (folder / "input").hardlink_to(cached)
    toolchain.run(shell("printf new > input"), folder)
    assert (cached.read_text(), (folder / "input").read_text()) == ("old", "new")


def test_threads_keep_their_files_apart(toolchain, tmp_path):
    def copy(number):
        folder = tmp_path / str(number)
        folder.mkdir()
        (folder / "in").write_text(str(number))
        toolchain.run([("cp", "in", "out")], folder)
        return int((folder / "out").read_text())

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(copy, range(6))) == list(range(6))


def sleeping(engine):
    return any("sleep 600" in engine.ask("top", name) for name in engine.running())


def test_closing_stops_a_running_command(engine, toolchain, tmp_path):
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(toolchain.run, [("sleep", "600")], tmp_path)
        wait_until(lambda: sleeping(engine), "the command runs")
        toolchain.close()
        with pytest.raises(MachineError, match="stopped"):
            running.result()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_container_outlives_a_signal(engine, tmp_path, ending):
    script = (
        "import pathlib, signal\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from gamefuzz.build.builders import open_toolchain\n"
        "with open_toolchain('container') as toolchain:\n"
        "    toolchain.run([('sleep', '600')], pathlib.Path.cwd())"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path) as process:
        try:
            wait_until(lambda: sleeping(engine), "the command runs", seconds=900)
        finally:
            process.send_signal(ending)
    assert process.returncode == -ending
    wait_until(engine.is_empty, "the container is gone")


def test_an_unfit_base_image_is_reported_or_done_without_and_leaves_nothing(
    engine, tmp_path, monkeypatch, capsys
):
    (tmp_path / "root").mkdir()
    empty = shutil.make_archive(str(tmp_path / "empty"), "tar", tmp_path / "root")
    engine.ask("import", empty, "localhost/empty")
    monkeypatch.setenv("GAMEFUZZ_BASE_IMAGE", "localhost/empty")
    with pytest.raises(BuildError, match="GAMEFUZZ_BASE_IMAGE"), open_toolchain("container"):
        pass
    with pytest.raises(BuildError, match=r"cannot build either.*apt-get"), open_toolchain("auto"):
        pass
    monkeypatch.delenv("GAMEFUZZ_CLANG")
    with open_toolchain("auto") as toolchain:
        assert toolchain.identity["builder"] == "host"
    assert "failed: could not build the toolchain image" in capsys.readouterr().err
    wait_until(engine.is_empty, "the build's container is gone")
