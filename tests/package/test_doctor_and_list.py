import json
import os
import re
import subprocess
import sys

import pytest

from gamefuzz import plugins
from gamefuzz.build.host import find_clang
from gamefuzz.variants import VARIANTS

pytestmark = pytest.mark.usefixtures("no_engine")


def gamefuzz(*arguments, **variables):
    command = [sys.executable, "-m", "gamefuzz", *arguments]
    return subprocess.run(command, env={**os.environ, **variables}, capture_output=True, text=True)


def test_doctor_passes_a_machine_that_has_everything():
    done = gamefuzz("doctor")
    assert done.returncode == 0
    assert re.search(r"^ok +clang +.*version \d+", done.stdout, re.MULTILINE)


@pytest.mark.parametrize(
    ("variables", "fix"),
    [
        ({"GAMEFUZZ_CLANG": "no-such-clang"}, "apt-get install clang"),
        ({"GAMEFUZZ_BUILDER": "container"}, "--builder host"),
        ({"GAMEFUZZ_BUILDER": "container", "DOCKER_HOST": "nonsense://"}, "DOCKER_HOST"),
        ({"GAMEFUZZ_CACHE": f"{__file__}/cache"}, "set GAMEFUZZ_CACHE"),
    ],
)
def test_doctor_names_what_is_missing_and_its_fix(variables, fix):
    done = gamefuzz("doctor", **variables)
    (missing,) = [line for line in done.stdout.splitlines() if line.startswith("missing")]
    assert fix in missing
    assert (done.returncode, done.stderr) == (3, "")


def test_doctor_passes_without_an_optional_tool(tmp_path):
    done = gamefuzz("doctor", PATH=str(tmp_path), GAMEFUZZ_CLANG=str(find_clang()))
    assert re.search(r"^note +afl\+\+ .*apt-get install afl\+\+", done.stdout, re.MULTILINE)
    assert done.returncode == 0


def test_list_shows_every_name_as_text_and_as_json():
    names, text = json.loads(gamefuzz("list", "--json").stdout), gamefuzz("list").stdout
    assert names["games"]["blackjack"] == "rl, openspiel"
    assert (list(names["variants"]), list(names["engines"])) == (
        list(VARIANTS),
        list(plugins.engines().parts),
    )
    assert names["configs"]["quick"].startswith("The thesis's three games")
    shown = [line.split()[0] for line in text.splitlines() if line.startswith(" ")]
    assert shown == [name for group in names.values() for name in group]
