import ast
import inspect
import pickle
import pkgutil
import re
import subprocess
import sys
import typing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import gamefuzz
from gamefuzz.paths import shipped

PAGE = (Path(gamefuzz.__file__).parents[2] / "docs/api.md").read_text()


def test_importing_gamefuzz_loads_nothing_else():
    script = "import sys; old = set(sys.modules); import gamefuzz; print(*set(sys.modules) - old)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    ours = {name for name in loaded if name.partition(".")[0] not in sys.stdlib_module_names}
    assert ours == {"gamefuzz"}


def test_no_module_can_shadow_a_public_name():
    modules = {module.name for module in pkgutil.iter_modules(gamefuzz.__path__)}
    assert not modules & set(gamefuzz.__all__)


def test_type_checkers_see_what_runs():
    imported = {
        alias.asname or alias.name: (node.module, alias.name)
        for node in ast.walk(ast.parse(inspect.getsource(gamefuzz)))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("gamefuzz")
        for alias in node.names
    }
    assert set(imported) == set(gamefuzz.__all__) <= set(dir(gamefuzz))
    for name, (module, attribute) in imported.items():
        function = inspect.unwrap(getattr(gamefuzz, name))
        assert function is inspect.unwrap(pkgutil.resolve_name(f"{module}:{attribute}"))


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="no attribute 'rnu'"):
        _ = gamefuzz.rnu


def test_the_page_lists_each_name_with_its_parameters():
    rows = dict(re.findall(r"^\| `(\w+)(?:\((.*?)\))?` \|", PAGE, re.MULTILINE))
    assert set(rows) == set(gamefuzz.__all__)
    for name, parameters in rows.items():
        if inspect.isfunction(function := getattr(gamefuzz, name)):
            assert re.findall(r"\w+", parameters) == list(inspect.signature(function).parameters)


def test_the_pages_example_runs(tmp_path):
    (example,) = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    printed = subprocess.check_output([sys.executable, "-c", example], cwd=tmp_path, text=True)
    assert (tmp_path / printed.splitlines()[-1]).is_file()
    trials = gamefuzz.load_results(tmp_path / "results/small").trials
    assert len(trials) == 12
    assert set(trials.outcome) <= {"found", "timeout"}


FUNCTIONS = [name for name in gamefuzz.__all__ if not name.endswith("Error")]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_wrong_type_for_any_parameter_is_an_input_error(name):
    function = getattr(gamefuzz, name)
    assert pickle.loads(pickle.dumps(function)) is function
    parameters = inspect.signature(function).parameters
    required = {key: "absent" for key, it in parameters.items() if it.default is it.empty}
    for parameter in parameters:
        for wrong in (object(), b"bytes", [object()], pd.DataFrame({"a": [1]}), 2j):
            with pytest.raises(gamefuzz.InputError, match=f"^{name}: `{parameter}` must be"):
                function(**required | {parameter: wrong})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gamefuzz.plan("quick", jobs="2"), "a whole number or None, not str '2'"),
        (lambda: gamefuzz.plan("quick", jobs=True), "not bool True"),
        (lambda: gamefuzz.plan("quick", fresh="no"), "True or False"),
        (lambda: gamefuzz.load_results(None), "a string or a path, not NoneType"),
        (lambda: gamefuzz.explain("nim.rl", include="lib"), "a list whose items"),
        (lambda: gamefuzz.select("x", rename={"a": 1}), "a dict whose values are each a string"),
        (lambda: gamefuzz.plan({"games": ["blackjack"], "trails": 3}), "^config: .*trials"),
        (
            lambda: gamefuzz.plan({"games": {"blackjack": {"trials": 1.5}}}),
            "^config: games.blackjack.trials: ",
        ),
        (lambda: gamefuzz.run_nightly({"games": ["blackjack"], "trails": 3}), "^config: .*trials"),
        (lambda: gamefuzz.plan({"cap": object()}), "^config: cap: expected text"),
        (lambda: gamefuzz.plan({"cap": 1, "CAP": 2}), "^config: duplicate key .CAP.; keep one"),
    ],
)
def test_an_error_says_what_was_wanted(call, message):
    with pytest.raises(gamefuzz.InputError, match=message):
        call()


def test_a_dict_is_read_as_the_same_config_in_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("no.rl").write_bytes(shipped("games/examples/nim_benchmark.rl").read_bytes())
    Path("experiment.yaml").write_text(
        "{cap: 1.5, coverage: true, variants: [rlc-full], games: {no: {rl: no.rl, depths: [1, 2]}}}"
    )
    games = {"no": {"rl": Path("no.rl"), "depths": np.arange(1, 3)}}
    config = {"cap": np.float64(1.5), "coverage": np.True_, "variants": ("rlc-full",)}
    config["games"] = games
    assert gamefuzz.load_experiment(config) == gamefuzz.load_experiment("experiment.yaml")
    assert gamefuzz.plan(config, jobs=np.int64(1)).jobs == 1


def test_results_have_a_repr_of_a_few_lines():
    folder = shipped("results/published/aflpp")
    results = gamefuzz.load_results(folder)
    assert "trials=<DataFrame of 720>" in " ".join(repr(results).split())
    assert "manifest=<Manifest>" in repr(results)
    chosen = gamefuzz.select(iter([results]), variants="rlc-full")
    for result in (results, results.manifest, chosen, gamefuzz.load_experiment("real-bugs")):
        assert len(repr(result)) < 800


@pytest.mark.parametrize(
    "name",
    [
        "run",
        "compare",
        "run_nightly",
        "verify_bundle",
        "fuzz",
        "replay",
        "measure_strategies",
        "solve_equilibrium",
        "write_report",
    ],
)
def test_each_result_that_can_grow_has_a_brief_repr(name):
    result = typing.get_type_hints(getattr(gamefuzz, name))["return"]
    brief = type(gamefuzz.load_experiment("quick")).__repr__
    assert (typing.get_args(result) or [result])[0].__repr__ is brief


def test_a_config_of_programs_alone_has_no_trials_to_run():
    with pytest.raises(gamefuzz.InputError, match="only programs, which `gamefuzz strategies`"):
        gamefuzz.plan({"programs": {"baresip": {}}})
