"""Measures which lines of a game's rules a corpus runs, by replaying it on a separate build."""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gamefuzz.build.cache import BuildCache
from gamefuzz.engines import Launch, Search
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.errors import MachineError
from gamefuzz.execution.supervisor import BINARY, RECORD, prepared_folder, run_target
from gamefuzz.files import scratch_folder
from gamefuzz.model.games import Source
from gamefuzz.model.limits import Limits
from gamefuzz.model.variants import Variant
from gamefuzz.runtime.record import target_environment
from gamefuzz.targets.lines import COUNTER, COUNTS_VARIABLE
from gamefuzz.targets.linking import KINDS, link
from gamefuzz.targets.places import Place, SourceMap, shown_path

_INPUTS_A_PROCESS = 2000
"""Their names must fit on one command line."""


@dataclass(frozen=True)
class LineCoverage:
    """How often each line of a game's own files ran."""

    counts: Mapping[str, Mapping[int, int]]
    """By file and line. A line that holds no statement is left out."""
    never_ran: tuple[Place, ...]

    @property
    def lines_total(self) -> int:
        return sum(map(len, self.counts.values()))

    @property
    def lines_run(self) -> int:
        return self.lines_total - len(self.never_ran)

    def lcov(self) -> str:
        """Returns the counts as an LCOV tracefile."""
        rows = ["TN:"]
        for file, counts in self.counts.items():
            rows += [f"SF:{file}", *(f"DA:{line},{count}" for line, count in counts.items())]
            rows += [f"LF:{len(counts)}", f"LH:{sum(map(bool, counts.values()))}", "end_of_record"]
        return "\n".join([*rows, ""])


def line_coverage(
    cache: BuildCache,
    source: Source,
    variant: Variant,
    inputs: Iterable[bytes],
    limits: Limits,
    *,
    depth: int = 1,
    checks: Iterable[int] = (),
    cancelled: Callable[[], bool] = lambda: False,
) -> LineCoverage:
    """Plays each input once, as the variant that found it does and with the same checks.

    An input that fails, or that breaks a limit, counts up to there.
    """
    counting = KINDS[source.framework].counting_program(cache, source, variant)
    program = replace(counting.program, objects=(*counting.program.objects, COUNTER))
    binary = link(cache, "the game with line counters", program, variant, LIBFUZZER).binary
    environment = target_environment(RECORD, depth=depth, cap_seconds=None, checks=checks)
    # An engine plays the empty input first, and never saves it.
    left = list(dict.fromkeys([b"", *inputs]))
    with scratch_folder() as folder:
        file = folder / "counts"
        file.write_bytes(array("Q", [0] * (len(counting.lines) + 1)))
        environment[COUNTS_VARIABLE] = str(file)
        while left and not cancelled():
            del left[: _play(binary, left[:_INPUTS_A_PROCESS], environment, limits, cancelled)]
        counters = array("Q", file.read_bytes())
    by_line: dict[tuple[str, int], int] = {}
    for line, count in sorted(zip(counting.lines, counters, strict=False)):
        by_line[line] = count  # The greatest of a line's counters comes last.
    counts: dict[str, dict[int, int]] = {}
    for (name, number), count in by_line.items():
        counts.setdefault(shown_path(counting.paths[name]), {})[number] = count
    place = SourceMap(source).place
    return LineCoverage(counts, tuple(place(*line) for line, count in by_line.items() if not count))


def _play(
    binary: Path,
    inputs: Sequence[bytes],
    environment: Mapping[str, str],
    limits: Limits,
    cancelled: Callable[[], bool],
) -> int:
    """Plays inputs in one process until one of them ends it. Returns how many were started."""
    longest = max(1, *map(len, inputs))
    with prepared_folder(binary, longest) as folder:
        names = [f"input-{number}" for number in range(len(inputs))]
        for name, data in zip(names, inputs, strict=True):
            (folder / name).write_bytes(data)
        search = Search(1, {"max_len": longest, "close_fd_mask": 1})
        command = (*LIBFUZZER.launch(BINARY, search, folder).command, *names)
        seen = run_target(folder, Launch(command, environment), limits, cancelled)
    if not (seen.record.execs or cancelled()):
        raise MachineError(f"the build that counts lines does not start: {seen.log[-1000:]}")
    return seen.record.execs
