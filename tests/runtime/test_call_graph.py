"""No C files of the runtime call each other in a circle, by the symbols of their real objects."""

import re
import subprocess
from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

import gamefuzz
from gamefuzz.build.recipe import CC, Recipe
from gamefuzz.targets.rulebook.checks import CHECKS

PACKAGE = Path(gamefuzz.__file__).parent
RUNTIME, RULEBOOK = PACKAGE / "runtime", PACKAGE / "targets/rulebook/c"
CHECKING = PACKAGE / "targets/rulebook/checking/c"
TRACER = PACKAGE / "targets/rulebook/tracing/c"


def read(*folders, pattern="*.[ch]"):
    return {path.name: path.read_bytes() for each in folders for path in each.rglob(pattern)}


def uses(builds, files):
    """For each C file, the others that define a function or a variable that it refers to."""
    sources = sorted(name for name in files if name.endswith(".c"))
    # With every switch on, every optional call is compiled.
    text = re.sub(r"HAS_PART\(", "GF_WITH_", b"".join(files.values()).decode())
    switches = sorted(set(re.findall(r"\bGF_[A-Z_]+", text)) - {"GF_MOST_SLOTS"})
    flags = ("-std=c2x", "-D_GNU_SOURCE", *(f"-D{name}=1" for name in switches))
    objects = tuple(f"{name[:-2]}.o" for name in sources)
    folder = builds.make(Recipe("each file", ((CC, *flags, "-c", *sources),), objects, files))
    command = ["nm", "--portability", "--print-file-name", "--extern-only", *objects]
    listing = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    definers, wanted = defaultdict(set), {name[:-2]: set() for name in sources}
    for file, symbol, kind in re.findall(r"(?m)^(\S+)\.o: (\S+) (\w)", listing.stdout):
        if kind in "Uwv":
            wanted[file].add(symbol)
        else:
            definers[symbol].add(file)
    return {file: set().union(*(definers[each] for each in wanted[file])) for file in wanted}


def cycle(graph):
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_the_runtime_has_no_call_cycle(builds):
    numbers = "".join(f"#define CHECK_{each.name.upper()} {at}\n" for at, each in enumerate(CHECKS))
    checking = read(CHECKING, pattern="*.h") | {
        f"rl_{name}": numbers.encode() + text  # One has a namesake in the runtime.
        for name, text in read(CHECKING, pattern="*.c").items()
    }
    graph = uses(builds, read(RUNTIME, RULEBOOK) | checking)
    assert "attempt" in graph["rl_soft_lock"]
    assert {"record", "plain_input", "move_decoder"} <= graph["attempt"]
    assert "attempt" in graph["rulebook"]
    assert cycle(graph) is None


def test_the_tracer_has_no_call_cycle(builds):
    shared = read(RULEBOOK)
    solver = {name: shared[name] for name in ("ranges.c", "solving.c", "terms.c", "integers.c")}
    graph = uses(builds, read(RUNTIME, RULEBOOK, pattern="*.h") | solver | read(TRACER))
    assert "ranges" in graph["moves"]
    assert cycle(graph) is None


@pytest.mark.parametrize(
    "use", ["void a(void); void b(void) { a(); }", "extern int n; int *b = &n;"]
)
def test_a_cycle_would_be_seen(builds, use):
    files = {"a.c": b"int n; void b(void); void a(void) { b(); }", "b.c": use.encode()}
    assert set(cycle(uses(builds, files))) == {"a", "b"}
