"""A real target that misbehaves on demand, and a way to see which processes are left."""

import enum
import hashlib
import time
from contextlib import suppress
from pathlib import Path

from gamefuzz import plugins
from gamefuzz.build.recipe import CC, COVERAGE, CXX, WARNINGS, Recipe
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.runtime.recipes import HEADERS
from gamefuzz.targets.linking import Target, runtime_of
from gamefuzz.targets.program import PlainNotation
from gamefuzz.variants import VARIANTS

Fault = enum.IntEnum(
    "Fault",
    "FIND NOTHING HANG SEGFAULT ASSERTION EXIT RAW_EXIT MEMORY FLOOD BAD_BYTES EARLY_CRASH "
    "EARLY_BUG EARLY_HANG REFUSAL DEAF IMPOSTOR ORPHAN HEAP_OVERFLOW",
)


def faulty_target(builds, engine="libfuzzer", sanitizer=Sanitizer.NONE, file="faults.c", flags=()):
    source = Path(__file__).parents[1] / "trials" / file
    game = Recipe(
        "the faulty game",
        ((CC, "-O1", *WARNINGS, COVERAGE, *sanitizer.flags, *flags, "-c", source.name),),
        (f"{source.stem}.o",),
        {**HEADERS, source.name: source.read_bytes()},
    )
    needs = (game, runtime_of(VARIANTS["os-whitebox"]), *plugins.engines().parts[engine].objects)
    objects = [output for need in needs for output in need.outputs]
    flags = (*plugins.engines().parts[engine].link_flags, *sanitizer.flags)
    link = Recipe(
        "the faulty target",
        ((CXX, "-no-pie", *objects, *flags, "-o", "target"),),
        ("target",),
        needs=needs,
    )
    binary = builds.make(link) / "target"
    return Target(binary, hashlib.sha256(binary.read_bytes()).hexdigest(), (), {}, PlainNotation())


def processes_in(folder):
    """The live processes that work in a folder or below it, as a trial's do in TMPDIR."""
    found = []
    for link in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (link / "cwd").readlink().is_relative_to(folder):
                found.append(int(link.name))
    return found


def eventually(condition, seconds=120):
    """Waits for a true value, and returns it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value
