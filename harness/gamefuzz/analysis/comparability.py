"""Says what differs between two runs, other than the code under test."""

from collections.abc import Container, Sequence

from gamefuzz.analysis.bugs import is_planted, seen, seen_bugs
from gamefuzz.analysis.cells import Cell, CellKey, Grid, Series
from gamefuzz.analysis.coverage import final_edges

_SHOWN = 3


def _machines(grid: Grid) -> str:
    machines = [grid.manifest.machine, *(later.machine for later in grid.manifest.resumptions)]
    workers = grid.cpus - {machine.cpu for machine in machines}
    return " and ".join(sorted(workers | {f"{m.cpu} with {m.cores} cores" for m in machines}))


def setup_of(grid: Grid) -> dict[str, str]:
    """Describes the machine, limits, flags and tools of a run, each under a name for a reader."""
    manifest, config = grid.manifest, grid.manifest.config
    setup = {
        "machine": _machines(grid),
        "profile": config.profile_text,
        "cap": f"{config.cap_seconds:g} s",
        "kind of bug that counts": str(config.bugs),
        "end of a trial": str(config.until),
        "sanitizer": str(config.sanitizer),
        "hang limit": f"{config.hang_limit_seconds:g} s",
        "memory limit": f"{config.memory_limit_mb} MB",
        # An image's id changes with every rebuild, and its tools are listed beside it.
        **{name: version for name, version in manifest.toolchain.items() if name != "image"},
    }
    for label, entry in config.variants.items():
        words = [entry.variant, *sorted(entry.setting_words), *entry.differences]
        setup[f"set-up of {label}"] = " ".join(words)
        setup[f"plug-in of {label}"] = entry.package or "none"
    setup |= {f"plug-in of the engine {name}": it for name, it in config.engine_packages.items()}
    for target in manifest.targets:
        setup[f"{target.engine} command of {target.variant}"] = " ".join(target.engine_flags)
    return setup


def setup_differences(old: Grid, new: Grid) -> list[str]:
    """Returns a sentence for each machine, limit, flag or tool that differs."""
    before, after = setup_of(old), setup_of(new)
    return [
        f"the {name} differs: {before[name]} before, {value} now"
        for name, value in after.items()
        if before.get(name, value) != value
    ]


def _may_have_moved(old: Cell, new: Cell) -> set[str]:
    """The bugs that an edit to the game may only have renamed, since a name holds a line number."""
    before, after = ({bug for bug in seen_bugs(it) if not is_planted(bug)} for it in (old, new))
    moved = old.source != new.source and before - after and after - before
    return before ^ after if moved else set()


def comparable_bugs(old: Cell, new: Cell) -> list[str]:
    """The bugs to test one by one.

    There are none if a cell has a single bug, which is then its first, or if a trial stopped at one
    bug, which hides the others.
    """
    names = {*seen_bugs(old), *seen_bugs(new)}
    if len(names) < 2 or old.stopped.any() or new.stopped.any():
        return []
    return sorted(names - _may_have_moved(old, new))


def _name(key: CellKey, grid: Grid) -> str:
    depth = f" at depth {key.depth}" if grid.has_depth(key.game) else ""
    return f"{grid.name(key.series)} on {key.game}{depth}"


def _named(keys: Sequence[CellKey], grid: Grid) -> str:
    return _some([_name(key, grid) for key in keys])


def _some(names: Sequence[str]) -> str:
    more = f"; and {len(names) - _SHOWN} more" if len(names) > _SHOWN else ""
    return "; ".join(names[:_SHOWN]) + more


def unjudged(old: Grid, new: Grid, flagged: Container[Series]) -> list[str]:
    """Names the cells that the regression gate could not judge, apart from `flagged` series."""
    before, after = ({k: c for k, c in grid.cells.items() if c.trials} for grid in (old, new))
    silent = [
        key
        for key, cell in after.items()
        if key in before and key.series not in flagged
        if not cell.finds and 2 * before[key].finds >= before[key].trials
    ]
    both = {key: (before[key], cell) for key, cell in after.items() if key in before}
    lost = [
        f"{bug} by {_name(key, new)}"
        for key, (earlier, cell) in both.items()
        if key.series not in flagged and cell.finds and new.manifest.config.records_bugs
        for bug in seen_bugs(earlier)
        if bug not in seen_bugs(cell) and 2 * seen(earlier, bug).finds >= earlier.trials
    ]
    covered = {key: pair for key, pair in both.items() if len(final_edges(pair[0]))}
    unmeasured = [key for key, (_, cell) in covered.items() if not len(final_edges(cell))]
    edited = [key for key, (earlier, cell) in covered.items() if earlier.source != cell.source]
    stopped = [key for key, pair in covered.items() if any(it.stopped.any() for it in pair)]
    gaps = {
        "not compared, for lack of new trials": _named([k for k in before if k not in after], old),
        "not compared, for lack of old trials": _named([k for k in after if k not in before], new),
        "no longer found, which these trials cannot show to be a regression": _named(silent, new),
        "no longer seen, which these trials cannot show to be a regression": _some(lost),
        "bugs not compared by name, since an edit to the game may have moved them": _named(
            [key for key, pair in both.items() if _may_have_moved(*pair)], new
        ),
        "coverage not compared, since the new run has none": _named(unmeasured, new),
        "coverage not compared, since the game was edited": _named(edited, new),
        "coverage compared only until the first trial stopped at a bug": _named(stopped, new),
    }
    return [f"{kind}: {cells}" for kind, cells in gaps.items() if cells]
