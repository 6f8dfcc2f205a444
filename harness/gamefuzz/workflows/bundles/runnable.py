"""Checks that a bundle's own config would run again under the bundle's own gamefuzz."""

import subprocess
import sys
import zipfile
from pathlib import Path

from gamefuzz.config import load_experiment
from gamefuzz.errors import ExitCode, InputError
from gamefuzz.files import scratch_folder
from gamefuzz.storage.manifest import StoredConfig
from gamefuzz.storage.snapshot import take_snapshot
from gamefuzz.workflows.bundles.layout import CONFIG
from gamefuzz.workflows.bundles.wheel import own_wheel

_PATIENCE_SECONDS = 120
_LOAD = f"""
import sys
sys.path.insert(0, sys.argv[1])
import gamefuzz
try:
    gamefuzz.load_experiment({CONFIG!r})
except gamefuzz.InputError as error:
    print(error)
    sys.exit({ExitCode.BAD_INPUT.value})
"""


def config_mismatch(top: Path, stored: StoredConfig, *, may_run_its_code: bool) -> str | None:
    """Says why the unpacked bundle's config cannot be run again, or gives None if it can.

    The bundled wheel is code from elsewhere, so it is asked only when `may_run_its_code`.
    Otherwise this release answers for it, since it accepts every config that an earlier one did.
    """
    wheels = [it for it in top.glob("gamefuzz-*.whl") if it.read_bytes() != own_wheel().content]
    if wheels and may_run_its_code and (refusal := _ask_wheel(wheels[0], top)):
        return f"the bundle's own wheel {refusal}"
    try:
        described = take_snapshot(load_experiment(top / CONFIG)).config
    except InputError as error:
        who = "this release" if wheels else "the bundle's own wheel"
        return f"{who} refuses its {CONFIG}: {_first_line(str(error), top)}"
    if described.goal != stored.goal:
        return f"{CONFIG} does not look for what its trials looked for"
    for label, entry in stored.variants.items():
        again = described.variants.get(label)
        if not entry.dropped and (again is None or again.settings != entry.settings):
            return f"{CONFIG} does not set up {label} as its trials were run"
    return None


def _ask_wheel(wheel: Path, top: Path) -> str | None:
    with scratch_folder() as folder:
        try:
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(folder)
            answer = subprocess.run(
                [sys.executable, "-I", "-c", _LOAD, folder],
                cwd=top,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_PATIENCE_SECONDS,
                check=False,
            )
        except (zipfile.BadZipFile, subprocess.TimeoutExpired) as error:
            return f"cannot be run: {error}"
    # Any other failure may be that of a library which that release needs and this one does not.
    if answer.returncode != ExitCode.BAD_INPUT:
        return None
    return f"refuses its {CONFIG}: {_first_line(answer.stdout, top)}"


def _first_line(message: str, top: Path) -> str:
    return message.partition("\n")[0].replace(f"{top}/", "")
