"""Prints the Debian packages that a config's shipped programs need and this machine lacks."""

import shutil
import sys

from gamefuzz.config import load_experiment
from gamefuzz.errors import GamefuzzError

if __name__ == "__main__":
    try:
        programs = [entry.program for entry in load_experiment(sys.argv[1]).programs]
    except GamefuzzError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
    missing = (it.package for it in programs if not shutil.which(it.command[0]))
    print(*dict.fromkeys(filter(None, missing)))
