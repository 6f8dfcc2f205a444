"""libFuzzer, the engine of the thesis."""

from pathlib import Path

from gamefuzz.build.recipe import Command
from gamefuzz.engines import Engine, Launch, Search
from gamefuzz.engines.libfuzzer.options import OPTIONS, SIGNALS
from gamefuzz.runtime.recipes import adapter_recipe

DEFAULT_LEN_CONTROL = 100

_FIXED_FLAGS = (
    # The supervisor watches for hangs and memory, the same way for every engine.
    "-timeout=0",
    "-rss_limit_mb=0",
    # The runtime records a crash, and a signal from outside must not pass for a clean exit.
    *(f"-handle_{name}=0" for name in SIGNALS),
    # A leak check runs inputs twice, which would count as execs.
    "-detect_leaks=0",
    # These two act once a second, so a seed would no longer fix the course of a trial.
    "-reload=0",
    "-purge_allocator_interval=-1",
    # Naming a newly covered function may start a symboliser, on the trial's clock.
    "-print_funcs=0",
)


def _flags(search: Search) -> Command:
    # libFuzzer's own defaults, as in the thesis. They are always given, because it would change
    # them for a corpus or a custom mutator.
    settings = {"len_control": DEFAULT_LEN_CONTROL, **search.options, "max_len": search.max_len}
    # A line for each new input would be written on the trial's clock.
    defaults = (f"-verbosity={int(search.verbose)}", *_FIXED_FLAGS)
    return (
        *(f"-{name}={value}" for name, value in sorted(settings.items())),
        *(flag for flag in defaults if flag[1:].partition("=")[0] not in settings),
    )


def _launch(binary: str, search: Search, folder: Path) -> Launch:
    inputs = [str(search.corpus.absolute())] if search.corpus else []
    if search.seed_files:
        # Given a folder, libFuzzer would write each new input into it, on the trial's clock.
        (folder / "seed-list").write_text(",".join(search.seed_files), encoding="ascii")
        inputs.append("-seed_inputs=@seed-list")
    return Launch((binary, f"-seed={search.seed}", *_flags(search), *inputs))


LIBFUZZER = Engine(
    "libfuzzer",
    "LLVM's in-process engine, as in the thesis",
    _flags,
    _launch,
    objects=(adapter_recipe(Path(__file__).with_name("libfuzzer.c")),),
    link_flags=("-fsanitize=fuzzer", "-Wl,--wrap=malloc"),
    options=OPTIONS,
    runs_mutator=True,
    reads_seeds=True,
)
