"""Describes the machine that runs an experiment, and what about it may disturb timings."""

import os
import platform
from pathlib import Path

from gamefuzz.storage.manifest import Machine

_ROOT = Path("/")
_SWAP_WORTH_A_WARNING_MB = 64


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""


def _table(path: Path) -> dict[str, str]:
    pairs = (line.partition(":") for line in _read(path).splitlines())
    return {name.strip(): value.strip() for name, _, value in pairs}


def _megabytes(root: Path, name: str) -> int:
    return int(_table(root / "proc/meminfo").get(name, "0").split()[0]) // 1024


def cpu_model(root: Path = _ROOT) -> str:
    return _table(root / "proc/cpuinfo").get("model name") or platform.machine()


def describe_machine(root: Path = _ROOT) -> Machine:
    return Machine(
        cpu=cpu_model(root),
        cores=os.cpu_count() or 1,
        memory_mb=_megabytes(root, "MemTotal"),
        system=f"{platform.system()} {platform.release()} {platform.machine()}",
        python=platform.python_version(),
    )


def machine_warnings(cores: int, root: Path = _ROOT) -> list[str]:
    """Lists what may disturb timings. Call it before any work, so that the load is not our own."""
    warnings = []
    load = float((_read(root / "proc/loadavg") or "0").split()[0])
    if load > cores / 2:
        warnings.append(f"the machine was busy: load {load:.1f} on {cores} cores at the start")
    swapped = _megabytes(root, "SwapTotal") - _megabytes(root, "SwapFree")
    if swapped >= _SWAP_WORTH_A_WARNING_MB:
        warnings.append(f"{swapped} MB of swap was in use at the start")
    cpus = root / "sys/devices/system/cpu"
    governors = {_read(path) for path in cpus.glob("cpu[0-9]*/cpufreq/scaling_governor")}
    if scaling := sorted(governors - {"performance", ""}):
        warnings.append(f"CPU frequency scaling was on (governor {', '.join(scaling)})")
    if _read(cpus / "cpufreq/boost") == "1" or _read(cpus / "intel_pstate/no_turbo") == "0":
        warnings.append("CPU frequency boost was on, so a core's speed depended on the others")
    return warnings
