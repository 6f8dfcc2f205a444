"""The options of afl-fuzz. A config gives one by its letter, by a name, or as an AFL_ variable."""

from pathlib import Path

from gamefuzz.engines import Option

_SCHEDULES = ("fast", "explore", "exploit", "seek", "rare", "mmopt", "coe", "lin", "quad")

# Each letter has a name too, since a config cannot hold two keys that differ only in case.
_NAMED = {
    "p": ("schedule", Option(str, choices=_SCHEDULES)),
    "P": ("strategy", Option(str)),
    "a": ("input_format", Option(str, choices=("text", "binary"))),
    "g": ("min_len", Option(low=1)),
    "D": ("deterministic", Option(bool)),
    "z": ("skip_deterministic", Option(bool)),
    "L": ("mopt", Option(low=-1)),
    "Z": ("sequential", Option(bool)),
    "u": ("splice", Option(bool)),
    "x": ("dict", Option(Path)),
}
_SWITCH_VARIABLES = (
    "CYCLE_SCHEDULES DISABLE_TRIM DISABLE_REDUNDANT EXPAND_HAVOC_NOW FAST_CAL IGNORE_TIMEOUTS "
    "KEEP_TIMEOUTS NO_ARITH NO_AUTODICT NO_STARTUP_CALIBRATION NO_WARN_INSTABILITY SHUFFLE_QUEUE"
)
_NUMBER_VARIABLES = "INPUT_LEN_MIN MAX_DET_EXTRAS TESTCACHE_ENTRIES TESTCACHE_SIZE"
_REFUSALS = {
    "each trial's seed derives from the config's own `seed`": "s",
    "a trial ends at its bug or at the config's `cap`": (
        "V E AFL_BENCH_JUST_ONE AFL_BENCH_UNTIL_CRASH AFL_EXIT_ON_TIME AFL_EXIT_WHEN_DONE"
    ),
    "set `hang_limit`, which means the same under every engine": "t AFL_HANG_TMOUT",
    "set `memory_limit`, which means the same under every engine": "m",
    "every engine obeys `libfuzzer: {max_len: N}`": "G AFL_INPUT_LEN_MAX",
    "give the variant a `corpus` folder": "i",
    "a trial is one process on one core; run several with --jobs": "M S F b AFL_IMPORT_FIRST",
    "gamefuzz runs the target from memory, in a folder of its own": "o f N e T I C AFL_TMPDIR",
    "it needs another build of the target, or code that the results would not hold": (
        "c l n O Q U W X Y AFL_CUSTOM_MUTATOR_LIBRARY AFL_CUSTOM_MUTATOR_ONLY AFL_PYTHON_MODULE "
        "AFL_PRELOAD AFL_NO_FORKSRV AFL_DUMB_FORKSRV"
    ),
}

LETTERS = {name: letter for letter, (name, _) in _NAMED.items()}
"""The letter of each option that goes on the command line. The others are variables."""

OPTIONS = {
    **dict(_NAMED.values()),
    **{f"AFL_{name}": Option(bool) for name in _SWITCH_VARIABLES.split()},
    **{f"AFL_{name}": Option() for name in _NUMBER_VARIABLES.split()},
    **{name: Option(refusal=why) for why, names in _REFUSALS.items() for name in names.split()},
}
ALIASES = {letter: name for name, letter in LETTERS.items()}
