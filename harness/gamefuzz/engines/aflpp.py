"""AFL++, over the same instrumented objects as libFuzzer."""

import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from gamefuzz.build.recipe import Command
from gamefuzz.engines.engine import Engine, Launch, Search, adapter_recipe
from gamefuzz.errors import MachineError

_PACKAGES = {"afl-fuzz": "afl++", "setpriv": "util-linux"}
_OLDEST = (4, 1)
"""4.01c is the first with -G, which limits the length of inputs."""
_DAY_MS = str(24 * 60 * 60 * 1000)

_ENVIRONMENT = {
    # Plain lines for the log, with the game's own output among them.
    "AFL_NO_UI": "1",
    "AFL_DEBUG_CHILD": "1",
    # The harness has pinned the trial, and warns about frequency scaling itself.
    "AFL_NO_AFFINITY": "1",
    "AFL_SKIP_CPUFREQ": "1",
    # The runtime records a crash, so the system's way of dumping cores does not matter.
    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1",
    # The supervisor limits the time to the first input.
    "AFL_FORKSRV_INIT_TMOUT": _DAY_MS,
    # The runtime's own options, and the one without which afl-fuzz refuses to start.
    "ASAN_OPTIONS": "symbolize=0:detect_leaks=0:abort_on_error=1",
}


def _tool(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise MachineError(
        f"the engine aflpp needs {name} on the machine that runs the trials; "
        f"install it: sudo apt-get install {_PACKAGES[name]}"
    )


@cache
def _version(afl_fuzz: str) -> str:
    usage = subprocess.run([afl_fuzz, "-h"], capture_output=True, check=False).stdout
    found = re.search(rb"afl-fuzz\+*(\d+)\.(\d+)[\w.]*", usage)
    if found and (int(found[1]), int(found[2])) < _OLDEST:
        raise MachineError(
            f"the engine aflpp needs AFL++ 4.01c or newer, but {afl_fuzz} is {found[0].decode()}; "
            "put a newer one first on PATH"
        )
    return found[0].decode() if found else "afl-fuzz"


def _options(search: Search) -> Command:
    return (
        *("-G", str(search.max_len)),
        # The supervisor watches for hangs and memory, the same way for every engine.
        *("-t", _DAY_MS),
        *("-m", "none"),
    )


def _flags(search: Search) -> Command:
    # The engine is not in the binary, so its version is recorded with its flags.
    return (_version(_tool("afl-fuzz")), *_options(search))


def _launch(binary: str, search: Search, folder: Path) -> Launch:
    # The nearest to an empty corpus that afl-fuzz accepts, and libFuzzer's first input too.
    (folder / "seeds").mkdir()
    (folder / "seeds/newline").write_bytes(b"\n")
    command = (
        # So that afl-fuzz dies with the harness. The target then dies with afl-fuzz.
        *(_tool("setpriv"), "--pdeathsig", "KILL"),
        *(_tool("afl-fuzz"), "-i", "seeds", "-o", "queue", "-s", str(search.seed)),
        *(*_options(search), "--", binary),
    )
    return Launch(command, _ENVIRONMENT)


AFLPP = Engine(
    "aflpp",
    "AFL++, with edge coverage and no compare tracing",
    _flags,
    _launch,
    objects=(adapter_recipe("aflpp", "driver.h", "record.h"),),
    link_flags=("-Wl,--wrap=_exit",),
    repeatable=False,
    runs_mutator=False,
)
