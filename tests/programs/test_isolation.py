"""What a program can reach, and that nothing of it is left behind."""

import os
import pickle
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from gamefuzz.errors import InputError, MachineError
from gamefuzz.model.limits import Limits
from gamefuzz.model.programs import shipped_programs
from gamefuzz.model.tracing import Cancelled
from gamefuzz.targets.programs.preparing import prepare
from gamefuzz.targets.programs.tracer import CallTracer
from support.programs import send, server_program

NOBODY = 65534
PATIENCE_SECONDS = 300
SENDER = """
import os, pickle, sys
from gamefuzz.model.limits import Limits
from gamefuzz.targets.programs.tracer import CallTracer
prepared, message, user = pickle.load(sys.stdin.buffer)
if user is not None:
    os.setgid(user)
    os.setuid(user)
print(CallTracer(prepared, Limits(hang_seconds=3600)).send(message).replies)
"""
WITH_DAEMON = 4
"""The sandbox's two processes, the server and its daemon."""


def send_from_child(prepared, message, user=None, prefix=()):
    command = [*prefix, sys.executable, "-c", SENDER]
    request = pickle.dumps((prepared, message, user))
    return subprocess.run(command, input=request, capture_output=True)


def processes_with(word):
    found = []
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if word.encode() in (path / "cmdline").read_bytes():
                found.append(int(path.name))
    return found


@pytest.fixture
def mark():
    return f"mark-{uuid.uuid4()}"


def test_the_namespace_has_only_loopback_and_not_the_machines(builds):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as outside:
        outside.bind(("127.0.0.1", 0))
        # The sender could not bind this port on the machine's own loopback.
        program = server_program(builds, sender_port=outside.getsockname()[1])
        assert send(builds, program, b"NETWORK").replies == (b"lo",)
        assert not select.select([outside], [], [], 0)[0]


def test_each_message_gets_a_new_home_and_none_of_the_users_environment(builds, monkeypatch):
    monkeypatch.setenv("SECRET", "1")
    files = {"empty/": b"", "a b/c/d": b"\0", "settings": b"\xfe"}
    tracer = CallTracer(prepare(builds, server_program(builds, files=files)), Limits())
    assert tracer.send(b"HOME settings").replies == (b"\xfe", b"clean", b"own")
    assert tracer.send(b"HOME empty/../settings").replies == (b"\xfe", b"clean", b"own")


def test_an_unprivileged_user_is_isolated_too(builds):
    prepared = prepare(builds, server_program(builds))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        copies = {key: Path(shutil.copy(path, folder)) for key, path in prepared.binaries.items()}
        server = shutil.copy(prepared.program.command[0], folder)
        program = replace(prepared.program, command=(server,))
        moved = replace(prepared.relocated(copies), program=program)
        done = send_from_child(moved, b"NETWORK", NOBODY if os.getuid() == 0 else None)
    assert (done.stdout, done.stderr) == (b"(b'lo',)\n", b"")


def test_without_a_network_namespace_the_program_is_not_run(builds, tmp_path):
    program = server_program(builds, command=("touch", str(tmp_path / "ran")))
    # The limit belongs to the user namespace that is made here, and not to the machine.
    forbid = 'echo 0 > /proc/sys/user/max_net_namespaces && exec "$@"'
    prefix = ("unshare", "--map-root-user", "sh", "-c", forbid, "sh")
    done = send_from_child(prepare(builds, program), b"NETWORK", prefix=prefix)
    assert b"so it is not run: making a network namespace failed: No space left" in done.stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("option", ["stay", "detach"])
def test_no_daemon_outlives_its_message(builds, mark, option):
    trace = send(builds, server_program(builds, option, mark), b"DAEMON")
    assert (trace.bug, len(trace.calls), processes_with(mark)) == (None, 1, [])


def test_cancelling_leaves_no_process(builds, mark):
    prepared = prepare(builds, server_program(builds, mark))
    tracer = CallTracer(
        prepared, Limits(hang_seconds=3600), lambda: len(processes_with(mark)) >= WITH_DAEMON
    )
    with pytest.raises(Cancelled):
        tracer.send(b"WAIT")
    assert processes_with(mark) == []


def test_killing_gamefuzz_leaves_no_process(builds, mark):
    def wait_for(condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition(len(processes_with(mark))):
            assert time.monotonic() < deadline
            time.sleep(0.1)

    request = (prepare(builds, server_program(builds, mark)), b"WAIT", None)
    with subprocess.Popen([sys.executable, "-c", SENDER], stdin=subprocess.PIPE) as child:
        try:
            pickle.dump(request, child.stdin)
            child.stdin.close()
            wait_for(lambda count: count >= WITH_DAEMON)
        finally:
            child.kill()
    wait_for(lambda count: count == 0)


def test_a_missing_phone_gives_the_command_that_installs_it(builds, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MachineError, match="apt-get install --no-install-recommends baresip-core"):
        prepare(builds, shipped_programs()["baresip"])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"files": {"../out": b""}}, "not a path under its scratch home"),
        ({"files": {"/tmp/out": b""}}, "not a path under its scratch home"),
        ({"files": {"a": b"", "a/b": b""}}, "needs a folder"),
        ({"sender_port": 5060}, "both 5060"),
        ({"command": ("no-such-program",)}, "nor on PATH"),
        ({"command": ("sh", "-c", "echo bad key; exit 4")}, "(?s)status 4.*bad key"),
    ],
)
def test_a_program_that_cannot_start_says_why(builds, changes, cause):
    with pytest.raises(InputError, match=cause):
        send(builds, server_program(builds, **changes), b"NETWORK")


def test_a_program_on_another_port_says_so(builds):
    with pytest.raises(InputError, match="did not read UDP port 5061"):
        send(builds, server_program(builds, port=5061), b"NETWORK", start_seconds=0.5)
