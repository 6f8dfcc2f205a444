"""Shows an equilibrium as cards and tables, and makes the section on splitting the time."""

from gamefuzz.analysis.equilibrium import Solution, solve_measured
from gamefuzz.analysis.payoffs import find_rates
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.survival import Estimate
from gamefuzz.report.equilibrium_text import findings, mix_text, remarks
from gamefuzz.report.page import Block, Bullets, Card, Folded, Section, Text
from gamefuzz.report.tables import Entry, Table


def equilibrium_card(topic: str, solution: Solution) -> Card:
    found = solution.equilibrium
    grounds = [*findings(solution), f"Nature's reply: {mix_text(found.nature)}."]
    return Card(topic, f"Play {mix_text(found.fuzzer)}.", grounds)


def mix_table(name: str, caption: str, player: str, solution: Solution) -> Table:
    stability = solution.stability
    rows: list[list[Entry]] = []
    for strategy, worst in zip(
        solution.table.strategies, solution.table.payoffs.min(axis=1), strict=True
    ):
        share = solution.equilibrium.fuzzer[strategy]
        if stability:
            low, high = stability.shares[strategy]
            used = 100 * stability.used[strategy]
            rows.append([strategy, Estimate(share, low=low, high=high), used, float(worst)])
        else:
            rows.append([strategy, Estimate(share), None, float(worst)])
    columns = [player, "Share", "In the mix, % of resamples", "Worst payoff alone"]
    return Table(name, caption, columns, rows)


def _payoff_table(solution: Solution) -> Table:
    table, nature = solution.table, solution.equilibrium.nature
    rows: list[list[Entry]] = [
        [target, nature[target], *column]
        for target, column in zip(table.targets, table.payoffs.T.tolist(), strict=True)
    ]
    caption = "Each variant's find rate as a share of the best, and how often Nature picks each."
    return Table("equilibrium-payoffs", caption, ["Target", "Nature", *table.strategies], rows)


def equilibrium_section(study: Study) -> Section | None:
    """Returns None if the experiment has only one series, or found nothing."""
    solution = solve_measured(find_rates(study.grid)) if len(study.grid.series) > 1 else None
    if solution is None:
        return None
    caption = "The share of the time to give each variant, with 95% bootstrap intervals."
    choice = "game and depth that suit" if study.grid.has_depths else "game that suits"
    blocks: list[Block] = [
        Text(
            f"Suppose that Nature picks the {choice} your split of the time worst. "
            f"This is the split that does best against it. {solution.meaning}"
        ),
        equilibrium_card("When the target is unknown", solution),
        mix_table("equilibrium", caption, "Variant", solution),
        *([Bullets(remarks(solution))] if remarks(solution) else []),
        Folded("The payoffs", _payoff_table(solution)),
    ]
    return Section("equilibrium", "How to split the fuzzing time", blocks)
