"""AFL++, over the same instrumented objects as libFuzzer."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from gamefuzz.build.recipe import Command
from gamefuzz.engines import Engine, Launch, Search
from gamefuzz.engines.aflpp.options import ALIASES, LETTERS, OPTIONS
from gamefuzz.errors import MachineError
from gamefuzz.runtime.recipes import adapter_recipe

_PACKAGES = {"afl-fuzz": "afl++", "setpriv": "util-linux"}
_OLDEST = (4, 1)
"""4.01c is the first with -G, which limits the length of inputs."""
_UNLISTED = ("AFL_KEEP_TIMEOUTS", "AFL_TESTCACHE_ENTRIES")
"""Even the oldest afl-fuzz reads these variables, though its help leaves them out."""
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
def _usage(afl_fuzz: str) -> str:
    answer = subprocess.run([afl_fuzz, "-hh"], capture_output=True, check=False)
    return answer.stdout.decode(errors="replace")


def _version(afl_fuzz: str) -> str:
    found = re.search(r"afl-fuzz\+*(\d+)\.(\d+)[\w.]*", _usage(afl_fuzz))
    if found and (int(found[1]), int(found[2])) < _OLDEST:
        raise MachineError(
            f"the engine aflpp needs AFL++ 4.01c or newer, but {afl_fuzz} is {found[0]}; "
            "put a newer one first on PATH"
        )
    return found[0] if found else "afl-fuzz"


def _given(search: Search) -> dict[str, int | str]:
    """The options that are set. AFL++ takes even a variable whose value is 0 as switched on."""
    options = {name: it for name, it in search.options.items() if name in OPTIONS}
    return {name: it for name, it in options.items() if it or OPTIONS[name].kind is not bool}


def _options(search: Search) -> Iterator[str]:
    yield from ("-G", str(search.max_len))
    # The supervisor watches for hangs and memory, the same way for every engine.
    yield from ("-t", _DAY_MS, "-m", "none")
    for name, value in _given(search).items():
        if name in LETTERS:
            yield f"-{LETTERS[name]}"
            if OPTIONS[name].kind is not bool:
                yield str(value)


def _variables(search: Search) -> dict[str, str]:
    return {name: str(value) for name, value in _given(search).items() if name not in LETTERS}


def _flags(search: Search) -> Command:
    afl_fuzz = _tool("afl-fuzz")
    version = _version(afl_fuzz)
    for name in (name for name in _given(search) if name not in _UNLISTED):
        # An afl-fuzz that does not know a variable only warns.
        if (f"\n  -{LETTERS[name]} " if name in LETTERS else name) not in _usage(afl_fuzz):
            raise MachineError(f"{version} has no option {name}; put one that has it first on PATH")
    variables = (f"{name}={value}" for name, value in _variables(search).items())
    # The engine is not in the binary, so its version is recorded with its flags.
    return (version, *_options(search), *variables)


def _launch(binary: str, search: Search, folder: Path) -> Launch:
    if not search.seed_files:
        # The nearest to an empty corpus that afl-fuzz accepts, and libFuzzer's first input too.
        (folder / "seeds").mkdir()
        (folder / "seeds/newline").write_bytes(b"\n")
    command = (
        # So that afl-fuzz dies with the harness. The target then dies with afl-fuzz.
        *(_tool("setpriv"), "--pdeathsig", "KILL"),
        *(_tool("afl-fuzz"), "-i", "seeds", "-o", "queue", "-s", str(search.seed)),
        *(*_options(search), "--", binary),
    )
    return Launch(command, _ENVIRONMENT | _variables(search))


AFLPP = Engine(
    "aflpp",
    "AFL++, with edge coverage and no compare tracing",
    _flags,
    _launch,
    objects=(adapter_recipe(Path(__file__).with_name("aflpp.c"), ["record.h"]),),
    link_flags=("-Wl,--wrap=_exit",),
    options=OPTIONS,
    aliases=ALIASES,
    repeatable=False,
    reads_seeds=True,
)
