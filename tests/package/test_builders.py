import platform
import socket
import subprocess
import sys

import pytest

from gamefuzz.build import container_engine
from gamefuzz.build.builders import Builder, choose_builder, open_toolchain, resolve_builder
from gamefuzz.build.container_engine import addresses
from gamefuzz.build.container_image import image_tag
from gamefuzz.errors import InputError, MachineError

OPEN = """\
import sys
from gamefuzz.build.builders import open_toolchain
with open_toolchain(sys.argv[1]) as toolchain:
    print(toolchain.identity["builder"])
"""


@pytest.mark.parametrize(
    ("given", "variable", "expected"),
    [
        (None, "", Builder.AUTO),
        (None, " Container\n", Builder.CONTAINER),
        ("host", "container", Builder.HOST),
        ("host", "nonsense", Builder.HOST),
    ],
)
def test_the_argument_wins_over_the_variable(monkeypatch, given, variable, expected):
    monkeypatch.setenv("GAMEFUZZ_BUILDER", variable)
    assert resolve_builder(given) is expected


def test_an_unknown_builder_names_where_it_came_from(monkeypatch):
    monkeypatch.setenv("GAMEFUZZ_BUILDER", "hots")
    with pytest.raises(InputError, match="'hots' in GAMEFUZZ_BUILDER; did you mean host"):
        resolve_builder()


def test_auto_takes_the_host_when_no_engine_answers_and_says_so(no_engine):
    done = subprocess.run([sys.executable, "-c", OPEN, "auto"], capture_output=True, text=True)
    assert done.stdout == "host\n"
    assert done.stderr == (
        "Building on this machine, since no container engine answers "
        f"({no_engine}: No such file or directory).\n"
    )


def test_the_host_builder_looks_for_no_engine(no_engine):
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(no_engine.removeprefix("unix://"))
        listener.listen()
        listener.setblocking(False)
        with open_toolchain("host"):
            pass
        subprocess.run([sys.executable, "-m", "gamefuzz", "doctor"], check=True)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_toolchain_is_closed_on_the_way_out(tmp_path):
    with open_toolchain("host") as toolchain:
        assert toolchain.run([("true",)], tmp_path).status == 0
    with pytest.raises(MachineError, match="stopped"):
        toolchain.run([("true",)], tmp_path)


def test_docker_host_is_the_only_address_once_set():
    session = {"XDG_RUNTIME_DIR": "/session"}
    assert addresses({**session, "DOCKER_HOST": "unix:///mine"}) == ["unix:///mine"]
    assert addresses(session)[:2] == [None, "unix:///session/podman/podman.sock"]


def test_the_tag_follows_the_base_image(monkeypatch):
    monkeypatch.delenv("GAMEFUZZ_BASE_IMAGE", raising=False)
    default = image_tag()
    monkeypatch.setenv("GAMEFUZZ_BASE_IMAGE", "")
    assert image_tag() == default
    monkeypatch.setenv("GAMEFUZZ_BASE_IMAGE", "localhost/another")
    assert image_tag() != default


def test_auto_takes_the_host_if_its_c_library_is_too_old_for_the_image(monkeypatch):
    monkeypatch.setattr(container_engine, "find_engine", lambda: "an engine")
    assert choose_builder("auto").engine == "an engine"
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc", "2.35"))
    assert str(choose_builder("auto")).endswith("need glibc 2.36, and it has 2.35")
    assert choose_builder("container").engine == "an engine"
