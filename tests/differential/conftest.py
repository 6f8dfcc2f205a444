import shutil
from pathlib import Path

import pytest

from support.hunts import edit

GAMES = Path(__file__).with_name("games")


@pytest.fixture(scope="session")
def versions(tmp_path_factory):
    """A folder with the games in `sound`, and in `faulty` a copy with market.rl's faults on."""
    folder = tmp_path_factory.mktemp("versions")
    for name in ("sound", "faulty"):
        shutil.copytree(GAMES, folder / name)
    edit(folder / "faulty/market.rl", "Int:\n    return 0\n", "Int:\n    return bug_depth()\n")
    return folder
