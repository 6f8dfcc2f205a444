from gamefuzz.storage.machine import describe_machine, machine_warnings

CPUS = "sys/devices/system/cpu"
QUIET = {
    "proc/cpuinfo": "processor\t: 0\nmodel name\t: Example CPU @ 2.0GHz\n",
    "proc/meminfo": "MemTotal: 8388608 kB\nSwapTotal: 1048576 kB\nSwapFree: 1048576 kB\n",
    "proc/loadavg": "0.10 3.00 3.00 1/100 1\n",
    f"{CPUS}/cpu0/cpufreq/scaling_governor": "performance\n",
    f"{CPUS}/intel_pstate/no_turbo": "1\n",
}


def machine(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def test_a_quiet_machine(tmp_path):
    described = describe_machine(machine(tmp_path, QUIET))
    assert (described.cpu, described.memory_mb) == ("Example CPU @ 2.0GHz", 8192)
    assert machine_warnings(4, tmp_path) == []


def test_a_disturbed_machine(tmp_path):
    disturbed = {
        "proc/meminfo": "SwapTotal: 1048576 kB\nSwapFree: 524288 kB\n",
        "proc/loadavg": "3.50 0.00 0.00 1/100 1\n",
        f"{CPUS}/cpu1/cpufreq/scaling_governor": "powersave\n",
        f"{CPUS}/intel_pstate/no_turbo": "0\n",
    }
    warnings = machine_warnings(4, machine(tmp_path, QUIET | disturbed))
    for warning, words in zip(warnings, ("load 3.5", "512 MB", "powersave", "boost"), strict=True):
        assert words in warning


def test_a_machine_that_tells_nothing(tmp_path):
    assert machine_warnings(1, tmp_path) == []
