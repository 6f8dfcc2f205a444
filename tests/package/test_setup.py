"""The set-up scripts on a machine that lacks things.

They run in a copy, with a PATH that holds only basic tools. The installers are recorders, since
the real ones would change this machine.
"""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from gamefuzz.build.host import find_clang
from gamefuzz.paths import PACKAGE

ROOT = PACKAGE.parents[1]
BASIC_TOOLS = ("awk", "cat", "cksum", "dirname", "env", "grep", "make", "sh")
CLANG = "clang-19 libclang-rt-19-dev"


@dataclass
class Machine:
    root: Path
    variables: dict

    def program(self, name, body):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)

    def recorder(self, name):
        self.program(name, f"echo {Path(name).name} \"$@\" >> '{self.root}/calls'")

    def calls(self, word):
        return [line for line in (self.root / "calls").read_text().splitlines() if word in line]

    def make(self, *targets):
        return subprocess.run(
            [self.root / "bin/make", *targets],
            cwd=self.root,
            env={"PATH": str(self.root / "bin"), **self.variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )


@pytest.fixture
def machine(tmp_path, no_engine):
    root = tmp_path / "a checkout"
    shutil.copytree(ROOT / "scripts", root / "scripts")
    for name in ("Makefile", "pyproject.toml", "uv.lock"):
        shutil.copy(ROOT / name, root)
    (root / "calls").touch()
    machine = Machine(root, {"DOCKER_HOST": no_engine})
    (uv,) = re.findall(r"UV_VERSION=(\S+)", (root / "scripts/setup.sh").read_text())
    machine.recorder(f".tools/uv-{uv}/bin/uv")
    machine.recorder("bin/apt-get")
    machine.program("bin/apt-cache", 'echo "Package: $2"')
    machine.program("bin/id", "echo 0")
    machine.program("bin/uname", "echo Linux x86_64")
    machine.program(".venv/bin/python", f"exec '{sys.executable}' \"$@\"")
    for tool in BASIC_TOOLS:
        (root / "bin" / tool).symlink_to(shutil.which(tool))
    return machine


def test_help_lists_every_target(machine):
    (targets,) = re.findall(r"^\.PHONY: (.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert [line.split()[1] for line in machine.make().stdout.splitlines()] == targets.split()


def test_set_up_installs_again_only_after_the_lock_changes(machine):
    machine.variables["GAMEFUZZ_CLANG"] = str(find_clang())
    assert machine.make("setup").returncode == 0
    assert machine.make("setup").stderr == ""
    assert len(machine.calls("uv sync")) == 1
    (machine.root / "uv.lock").write_text("changed")
    machine.make("setup")
    assert len(machine.calls("uv sync")) == 2
    assert machine.calls("apt-get") == []


def test_a_missing_clang_is_announced_and_installed(machine):
    done = machine.make("setup")
    assert f"installing with apt-get: {CLANG}" in done.stderr
    update, install = machine.calls("apt-get")
    assert (update.split()[-1], install.endswith(CLANG), done.returncode) == ("update", True, 0)


def test_an_older_distribution_gets_its_own_clang(machine):
    machine.program("bin/apt-cache", "exit 100")
    machine.make("setup")
    assert machine.calls("install")[0].endswith(" clang")


def test_a_user_installs_through_sudo(machine):
    machine.program("bin/id", "echo 1000")
    machine.recorder("bin/sudo")
    machine.make("setup")
    (install,) = machine.calls("install")
    assert install.startswith("sudo ")


def test_a_user_without_sudo_is_told_the_command(machine):
    machine.program("bin/id", "echo 1000")
    done = machine.make("setup")
    assert f"sudo apt-get update && sudo apt-get install {CLANG}\n" in done.stderr
    assert done.returncode != 0
    assert machine.calls("apt-get") == []


def test_another_kind_of_machine_is_sent_to_the_image(machine):
    machine.program("bin/uname", "echo Darwin arm64")
    assert "make docker-experiments" in machine.make("setup").stderr
    assert machine.calls("sync") == []


def test_a_container_builder_without_an_engine_installs_no_clang(machine):
    machine.variables["GAMEFUZZ_BUILDER"] = "container"
    done = machine.make("setup")
    assert "no container engine answers" in done.stderr
    assert done.returncode != 0
    assert machine.calls("apt-get") == []


def test_experiments_reports_on_the_folder_that_the_config_names(machine):
    machine.variables["GAMEFUZZ_CLANG"] = str(find_clang())
    machine.recorder(".venv/bin/gamefuzz")
    (machine.root / "my file.yaml").write_text("name: other\ngames: {blackjack: {depths: [1]}}")
    machine.make("experiments", "CONFIG=my file.yaml")
    assert machine.calls("gamefuzz") == [
        "gamefuzz run my file.yaml",
        "gamefuzz report results/other",
    ]


@pytest.mark.parametrize(
    ("config", "cause"),
    [("quick", "no container engine answers"), ("../mine.yaml", "outside the checkout")],
)
def test_docker_experiments_says_why_it_cannot_start(machine, config, cause):
    done = machine.make("docker-experiments", f"CONFIG={config}")
    assert cause in done.stderr
    assert done.returncode != 0


def test_report_redraws_every_published_folder_without_a_compiler(machine):
    machine.recorder(".venv/bin/gamefuzz")
    machine.recorder(".venv/bin/python")
    for name in ("one", "two"):
        (machine.root / "results/published" / name).mkdir(parents=True)
    assert machine.make("report").returncode == 0
    assert machine.calls("published") == [
        f"gamefuzz report results/published/{name}/ --out report/published/{name}/"
        for name in ("one", "two")
    ]
    assert machine.calls("results_tables.py")
    assert machine.calls("apt-get") == []


def test_strategies_installs_the_phones_that_its_config_names(machine):
    machine.recorder(".venv/bin/gamefuzz")
    machine.recorder("bin/baresip")
    assert machine.make("strategies", "STRATEGIES=sip").returncode == 0
    assert machine.calls("linphone")[0].endswith(" linphone-cli twinkle-console")
    assert machine.calls("gamefuzz strategies") == ["gamefuzz strategies sip"]
