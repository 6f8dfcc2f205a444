#!/bin/sh
# Runs a config and reports on it, with the gamefuzz on PATH.
set -eu

options=$(python "$(dirname "$0")/run_options.py" "$1")
gamefuzz run "$1" $options
# The results folder takes the config's `name`, which may differ from the file's.
name=$(python -c 'import sys, gamefuzz.config as c; print(c.load_experiment(sys.argv[1]).name)' "$1")
gamefuzz report "results/$name"
