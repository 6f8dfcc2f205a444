"""The flags of LLVM 19's libFuzzer, which itself only warns of a misspelt one."""

from pathlib import Path

from gamefuzz.engines import Option

MAX_INPUT_BYTES = 2**24
SIGNALS = ("segv", "bus", "abrt", "ill", "fpe", "int", "term", "xfsz", "usr1", "usr2")

_NUMBERS = (
    "len_control mutate_depth verbosity use_memmem print_pcs print_funcs close_fd_mask "
    "entropic_feature_frequency_threshold entropic_number_of_rarest_features report_slow_units "
    "trace_malloc"
)
_SWITCHES = (
    "keep_seed cross_over cross_over_uniform_dist reduce_depth shuffle prefer_small use_counters "
    "use_cmp shrink reduce_inputs only_ascii entropic print_final_stats print_corpus_stats "
    "print_coverage dump_coverage"
)
_REFUSALS = {
    "each trial's seed derives from the config's own `seed`": "seed",
    "a trial ends at its bug or at the config's `cap`": (
        "runs max_total_time stop_file exit_on_src_pos exit_on_item"
    ),
    "set `hang_limit`, which means the same under every engine": "timeout",
    "set `memory_limit`, which means the same under every engine": "rss_limit_mb malloc_limit_mb",
    "give the variant a `corpus` folder": "seed_inputs",
    "a trial is one process on one core; run several with --jobs": (
        "jobs workers fork fork_corpus_groups ignore_timeouts ignore_ooms ignore_crashes"
    ),
    "gamefuzz records how a trial ends, and keeps its input": (
        "error_exitcode timeout_exitcode artifact_prefix exact_artifact_path handle_winexcept "
        + " ".join(f"handle_{name}" for name in SIGNALS)
    ),
    "a leak check runs inputs twice, which would count as execs": "detect_leaks",
    "libFuzzer ignores it": "use_clang_coverage",
    "it acts by the clock, so a seed would no longer repeat its trial": (
        "reload purge_allocator_interval entropic_scale_per_exec_time"
    ),
    "it needs a data-flow build, or files that outlive the trial": (
        "data_flow_trace collect_data_flow features_dir mutation_graph_file create_missing_dirs"
    ),
    "libFuzzer would do something else than fuzz": (
        "help merge set_cover_merge merge_control_file merge_inner minimize_crash cleanse_crash "
        "minimize_crash_internal_step analyze_dict print_full_coverage ignore_remaining_args"
    ),
}

OPTIONS = {
    "max_len": Option(low=1, high=MAX_INPUT_BYTES),
    "use_value_profile": Option(bool),
    "dict": Option(Path),
    "focus_function": Option(str),
    **dict.fromkeys(_NUMBERS.split(), Option()),
    **dict.fromkeys(_SWITCHES.split(), Option(bool)),
    **{name: Option(refusal=why) for why, names in _REFUSALS.items() for name in names.split()},
}
