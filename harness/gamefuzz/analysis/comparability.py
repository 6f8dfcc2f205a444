"""Says what differs between two runs, other than the code under test."""

from collections.abc import Container, Sequence

from gamefuzz.analysis.cells import CellKey, Grid, Series

_SHOWN = 3


def _machines(grid: Grid) -> str:
    machines = [grid.manifest.machine, *(later.machine for later in grid.manifest.resumptions)]
    workers = grid.cpus - {machine.cpu for machine in machines}
    return " and ".join(sorted(workers | {f"{m.cpu} with {m.cores} cores" for m in machines}))


def _setup(grid: Grid) -> dict[str, str]:
    manifest, config = grid.manifest, grid.manifest.config
    setup = {
        "machine": _machines(grid),
        "profile": config.profile_text,
        "cap": f"{config.cap_seconds:g} s",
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
    before, after = _setup(old), _setup(new)
    return [
        f"the {name} differs: {before[name]} before, {value} now"
        for name, value in after.items()
        if before.get(name, value) != value
    ]


def _named(keys: Sequence[CellKey], grid: Grid) -> str:
    names = [f"{grid.name(key.series)} on {key.game} at depth {key.depth}" for key in keys]
    more = f"; and {len(names) - _SHOWN} more" if len(names) > _SHOWN else ""
    return "; ".join(names[:_SHOWN]) + more


def coverage_gaps(old: Grid, new: Grid, flagged: Container[Series]) -> list[str]:
    """Names the cells that the regression gate could not judge, apart from `flagged` series."""
    before, after = ({k: c for k, c in grid.cells.items() if c.trials} for grid in (old, new))
    silent = [
        key
        for key, cell in after.items()
        if key in before and key.series not in flagged
        if not cell.finds and 2 * before[key].finds >= before[key].trials
    ]
    gaps = {
        "not compared, for lack of new trials": _named([k for k in before if k not in after], old),
        "not compared, for lack of old trials": _named([k for k in after if k not in before], new),
        "no longer found, which these trials cannot show to be a regression": _named(silent, new),
    }
    return [f"{kind}: {cells}" for kind, cells in gaps.items() if cells]
