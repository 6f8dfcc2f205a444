import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from gamefuzz.analysis.equilibrium import PayoffTable, solve
from gamefuzz.analysis.payoff_csv import read_payoff_csv
from gamefuzz.analysis.payoffs import solve_equilibrium
from gamefuzz.analysis.study import Study
from gamefuzz.errors import InputError
from gamefuzz.report.equilibrium_section import equilibrium_section
from gamefuzz.report.equilibrium_text import as_text
from gamefuzz.storage.reader import load_results
from support.trial_rows import row, write_results


def played(mix):
    return {name: round(share, 3) for name, share in mix.items() if share}


def solved(payoffs):
    rows, columns = (tuple(map(str, range(size))) for size in payoffs.shape)
    return solve(PayoffTable(rows, columns, payoffs))


@pytest.mark.parametrize(
    ("table", "fuzzer", "nature", "value", "gain"),
    [
        ("entropy", {"II.b": 1}, {"SJphone": 1}, 0.84, 0),
        (
            "power",
            {"II.b": 0.102, "III": 0.898},
            {"Linphone": 0.366, "SJphone": 0.634},
            1.393,
            0.133,
        ),
        ("combined", {"III": 1}, {"SJphone": 1}, 0.97, 0),
    ],
)
def test_the_papers_table(table, fuzzer, nature, value, gain):
    found = solve_equilibrium(f"becker-{table}").equilibrium
    assert (played(found.fuzzer), played(found.nature)) == (fuzzer, nature)
    assert (round(found.value, 3), round(found.gain, 3)) == (value, gain)


_SHAPES = array_shapes(min_dims=2, max_dims=2, max_side=7)
_RANDOM = st.builds(
    lambda seed, shape: np.random.default_rng(seed).normal(size=shape), st.integers(0), _SHAPES
)
# Few values, so ties, constant tables and repeated rows abound.
_DEGENERATE = arrays(float, _SHAPES, elements=st.integers(-1, 1), fill=st.nothing())


@settings(max_examples=300)
@given(_RANDOM | _DEGENERATE, st.sampled_from([1e-200, 1e-9, 1, 1e12]), st.sampled_from([0, -1e4]))
def test_neither_side_gains_by_deviating(matrix, scale, shift):
    payoffs = (matrix + shift) * scale
    found = solved(payoffs)
    fuzzer, nature = (np.array(list(mix.values())) for mix in (found.fuzzer, found.nature))
    for mix in (fuzzer, nature):
        assert mix.min() >= 0
        assert mix.sum() == pytest.approx(1)
    assert (payoffs @ nature).max() <= found.value + 1e-7 * scale
    assert (fuzzer @ payoffs).min() >= found.value - 1e-7 * scale
    assert found.gain >= 0


def test_one_huge_payoff_does_not_drown_the_rest():
    assert solved(np.array([[1e12, 0], [0, 1.0]])).value == pytest.approx(1)


@pytest.mark.parametrize(
    "content",
    [
        b"strategy,A,B\nx,1.5,-2\ny,0.25,1200\n",
        "\ufeffTable I;;\r\n;;\r\n;A;B\r\nx;1,5;-2\r\n\r\ny;0,25;1.200\r\n;;\r\n".encode(),
        b'Payoffs, 2010\nstrategy,A,B\nx,"1,5",-2\ny,"0,25",1200',
        "sep=\t\n\tstrategy\tA\tB\n\tx\t 1.5 \t\u22122\n\ty\t25%\t1,200\n".encode("utf-16"),
        "# Résumé\nstrategy;A;B\nx;1,5;-2\ny;0,25;1\xa0200\n".encode("cp1252"),
        b",A,Strategy,B\n0,1.5,x,-2\n1,0.25,y,1200\n",
        b'"A","B"\n"x",1.5,-2\n"y",.25,1.2e3\n# From R.\n',
    ],
)
def test_a_table_is_read_however_it_was_saved(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content)
    table = read_payoff_csv(tmp_path / "t.csv")
    assert (table.strategies, table.targets) == (("x", "y"), ("A", "B"))
    assert table.payoffs.tolist() == [[1.5, -2], [0.25, 1200]]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("s,A,B\n\nx,1,2\ny,3\n", r"row 4 \(y\), column 3 \(B\) is empty"),
        ("s,A,B\nx,,2\ny,3,4\n", r"row 2 \(x\), column 2 \(A\) is empty"),
        ("s,A,B\nx,n/a,?\ny,3,4\n", r"row 2 \(x\), column 2 \(A\): 'n/a' is not"),
        ("s;A;B\nx;1;nan\n", r"column 3 \(B\): 'nan' is not"),
        ("s,A\nx,1e999\n", "not a finite number"),
        ("s,A,B\nx,1,5,2,5\n", "separate cells by semicolons"),
        ("s,A\nx,1,5\ny,2,5\n", "separate cells by semicolons"),
        ("s;A\nx;1,234\n", "ambiguous"),
        ("s;A;B\nx;1,5;2.5\n", "use one throughout"),
        ("x,1,2\ny,3,4\n", "numbers where the targets' names belong"),
        ("A,B\n1,2\n3,4\n", "numbers where the strategies' names belong"),
        ("s,A,A\nx,1,2\n", "column 2 and column 3 are both"),
        ("s,A\nx,1\n,2\n", "row 3 has no name"),
        ("s,A\nx,1\nTotal,1\n", "looks like a summary"),
        ("", "no payoff table"),
        ("PK\0\0", "not text"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, text, error):
    (tmp_path / "t.csv").write_text(text)
    with pytest.raises(InputError, match=error):
        solve_equilibrium(tmp_path / "t.csv")


def cell(variant, depth, *seconds):
    """None is a timeout at the cap of 10 s."""
    return [
        row(variant, trial, "timeout" if each is None else "found", each or 10.0, 9, depth=depth)
        for trial, each in enumerate(seconds, start=1)
    ]


def test_an_experiment_is_paid_in_scaled_find_rates(tmp_path):
    rows = [
        *cell("a", 1, 0.01, 0.03),  # 50 finds a second
        *cell("b", 1, 0.04, 0.04),  # 25
        *cell("a", 2, 10 - 1e-9, None),  # 1 in 20 seconds
        *cell("b", 2, 4, 6),  # 2 in 10
        *cell("a", 3, None, None),
        row("b", 1, "skipped", depth=3),
        *cell("a", 4, 1, 1),
        row("b", 1, "error", depth=4),
    ]
    folder = write_results(tmp_path / "results", rows)
    solution = solve_equilibrium(folder)
    assert solution.table.payoffs == pytest.approx(np.array([[1, 0.25], [0.5, 1]]))
    assert played(solution.equilibrium.fuzzer) == {"a": 0.4, "b": 0.6}
    assert solution.equilibrium.value == pytest.approx(0.7)
    assert solution.dropped == ("nim 3",)
    low, high = solution.stability.shares["a"]
    assert low < 0.4 < high
    text = as_text(solution)
    assert "scored as not found: b on nim 3" in text
    assert "no result there: nim 4" in text
    assert as_text(solve_equilibrium(folder)) == text
    card = equilibrium_section(Study(load_results(folder))).blocks[1]
    assert card.statement == "Play a 0.400, b 0.600."


def test_a_clear_winner_is_stable_and_single_trials_claim_nothing(tmp_path):
    clear = write_results(tmp_path / "clear", cell("a", 1, 1, 2) + cell("b", 1, 8, None))
    assert solve_equilibrium(clear).stability.used == {"a": 1, "b": 0}
    single = write_results(tmp_path / "single", cell("a", 1, 1) + cell("b", 1, 2))
    assert solve_equilibrium(single).stability is None


def test_results_without_a_find_have_no_equilibrium(tmp_path):
    folder = write_results(tmp_path / "results", cell("a", 1, None) + cell("b", 1, None))
    with pytest.raises(InputError, match="nothing was found"):
        solve_equilibrium(folder)
    assert equilibrium_section(Study(load_results(folder))) is None


def test_the_command_prints_json_and_refuses_a_missing_file(tmp_path):
    (tmp_path / "pennies.csv").write_text("strategy,heads,tails\nh,1,-1\nt,-1,1\n")
    command = [sys.executable, "-m", "gamefuzz", "equilibrium"]
    printed = json.loads(subprocess.check_output([*command, tmp_path / "pennies.csv", "--json"]))
    assert (printed["value"], printed["gain"]) == pytest.approx((0, 1))
    assert printed["fuzzer"] == pytest.approx({"h": 0.5, "t": 0.5})
    assert printed["nature"] == pytest.approx({"heads": 0.5, "tails": 0.5})
    with pytest.raises(InputError, match="there is no file or folder"):
        solve_equilibrium(tmp_path / "missing.csv")


def test_finds_too_quick_to_measure_do_not_drive_the_mix(tmp_path):
    rows = [*cell("a", 1, 2e-6, 2e-6), *cell("b", 1, 1e-4, 1e-4)]
    rows += [*cell("a", 2, 5, 5), *cell("b", 2, 0.5, 0.5)]
    solution = solve_equilibrium(write_results(tmp_path / "results", rows))
    assert solution.table.payoffs == pytest.approx(np.array([[1, 0.1], [1, 1]]))
    assert played(solution.equilibrium.fuzzer) == {"b": 1}
