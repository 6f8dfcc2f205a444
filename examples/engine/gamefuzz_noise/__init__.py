"""An engine that feeds a target random bytes, and a variant that changes one libFuzzer option."""

from dataclasses import replace
from pathlib import Path

from gamefuzz.plugins import BUILT_IN_VARIANTS, Engine, Launch, Option, Search, adapter_recipe


def flags(search: Search) -> tuple[str, ...]:
    return (str(min(int(search.options.get("length", 64)), search.max_len)),)


def launch(binary: str, search: Search, folder: Path) -> Launch:
    return Launch((binary, str(search.seed), *flags(search)))


NOISE = Engine(
    "noise",
    "random inputs of one length, with no feedback",
    flags,
    launch,
    objects=(adapter_recipe(Path(__file__).with_name("noise.c")),),
    # The game is instrumented for coverage. This links hooks for it that do nothing.
    link_flags=("-fsanitize=undefined",),
    options={"length": Option(int, low=1)},
)

PROFILED = replace(
    BUILT_IN_VARIANTS["rlc-full"],
    name="rlc-profiled",
    summary="as rlc-full, with libFuzzer's value profile",
    options={"libfuzzer": {"use_value_profile": 1}},
)
