"""Writes the report of a strategies folder."""

import os
from dataclasses import dataclass
from pathlib import Path

from gamefuzz.analysis.becker import Payoff
from gamefuzz.analysis.becker.games import finished_targets, strategy_payoffs
from gamefuzz.analysis.equilibrium import Solution, solve_measured
from gamefuzz.errors import InputError
from gamefuzz.execution.progress import counted
from gamefuzz.model.brief import brief
from gamefuzz.model.strategies import STRATEGIES
from gamefuzz.report import strategy_tables as tables
from gamefuzz.report.equilibrium_section import equilibrium_card, mix_table
from gamefuzz.report.equilibrium_text import figure, mix_text, remarks
from gamefuzz.report.figures import figure_style
from gamefuzz.report.page import Block, Bullets, Folded, Page, Section, Text, write_page
from gamefuzz.report.provenance import moment
from gamefuzz.report.strategy_figures import best_figure, distribution_figure, payoff_figure
from gamefuzz.report.strategy_programs import claims_section, measured_programs, reach_section
from gamefuzz.report.wording import listed
from gamefuzz.storage.campaigns import Campaigns, load_campaigns

_MEASURED = (Payoff.ENTROPY, Payoff.POWER)
_GAMES = (
    "Games stand in for the paper's SIP phones. A campaign's first message is a game of random "
    "legal moves, and counts for its strategy."
)
_PROGRAMS = (
    "Each message goes to a fresh process of the program. A campaign starts with the seeds, which "
    "count for its strategy. A preloaded library traces the calls, where the paper used ptrace. "
    "Power can grow with a message's length alone, so it depends on the limit of bytes."
)


@brief
@dataclass(frozen=True)
class StrategiesReport:
    folder: Path
    """The folder that holds the campaigns."""
    page: Path
    headlines: tuple[str, ...]


def _equilibria(campaigns: Campaigns, solutions: dict[Payoff, Solution]) -> Section:
    blocks: list[Block] = []
    if pending := len(campaigns.pending):
        blocks.append(Text(f"This run is incomplete: {counted(pending, 'campaign')} to go.", True))
    blocks += [equilibrium_card(f"The {kind} game", each) for kind, each in solutions.items()]
    blocks.append(
        Text(
            "The fuzzer picks a strategy and Nature a target. Each target's payoffs are "
            "scaled by its best strategy's, so a value of 1 means the best on every target."
            if solutions
            else "No data flowed from any message into its target, so every payoff is 0."
        )
    )
    if notes := list(dict.fromkeys(note for each in solutions.values() for note in remarks(each))):
        blocks.append(Bullets(notes))
    caption = "Each strategy's share, with 95% bootstrap intervals."
    blocks += [
        Folded(f"Stability of the {kind} mix", mix_table(f"mix-{kind}", caption, "Strategy", each))
        for kind, each in solutions.items()
    ]
    return Section("equilibria", "Which strategy to play", blocks)


def _payoffs(campaigns: Campaigns) -> Section:
    names = "; ".join(
        f"{name} {STRATEGIES[name].summary}"
        for name in campaigns.manifest.strategies
        if name in STRATEGIES
    )
    blocks: list[Block] = [Text(f"Means over campaigns, after the last message. {names}.")]
    blocks += [tables.payoff_table(campaigns, kind) for kind in Payoff]
    blocks += [draw(campaigns, kind) for kind in _MEASURED for draw in (payoff_figure, best_figure)]
    return Section("payoffs", "Payoffs", blocks)


def _played(campaigns: Campaigns) -> Section:
    blocks: list[Block] = [distribution_figure(campaigns, kind) for kind in _MEASURED]
    if campaigns.manifest.mixes:
        text = Text(
            "A mixed campaign draws a strategy for each message, and its strategies share one list "
            "of nodes. So it may do better or worse than the equilibrium's value, which is that of "
            "drawing one strategy for a whole campaign."
        )
        blocks += [text, tables.played_table(campaigns), tables.worst_case_table(campaigns)]
    return Section("played", "Distributions, and the mixes played", blocks)


def _bugs(campaigns: Campaigns) -> Section:
    distinct = tables.distinct_bug_table(campaigns)
    if not distinct.rows and len(measured_programs(campaigns)) == len(campaigns.targets):
        return Section("bugs", "Bugs", [Text("No message crashed a program or made it hang.")])
    blocks: list[Block] = [
        tables.found_table(campaigns),
        tables.wait_table(campaigns),
        tables.agreement_table(campaigns),
        *([distinct] if distinct.rows else []),
        Folded("Payoffs beside bugs", tables.bug_table(campaigns)),
    ]
    return Section("bugs", "Do the payoffs predict bugs?", blocks)


def _limits(campaigns: Campaigns) -> Section:
    manifest = campaigns.manifest
    games = {name: game for name, game in manifest.games.items() if game.depths}
    has_games = not all(game.program for game in games.values())
    sizes = [f"{counted(manifest.settings.max_moves, 'move')}"] if has_games else []
    sizes += sorted({counted(it.program.max_bytes, "byte") for it in games.values() if it.program})
    items = [
        "The method, Table I and the two figures follow Becker et al., Improving Fuzz Testing "
        "using Game Theory.",
        *([_GAMES] if has_games else []),
        *([_PROGRAMS] if measured_programs(campaigns) else []),
        "Strategy III is only as good as its templates. The shipped ones are model-written.",
        f"Made with gamefuzz {manifest.gamefuzz}, seed {manifest.settings.seed}, messages of up to "
        f"{' or '.join(sizes)}, and "
        f"{', '.join(f'{tool} {which}' for tool, which in manifest.toolchain.items())}.",
    ]
    if bare := [name for name, game in games.items() if not game.has_template]:
        items.append(f"Without a template for {listed(bare)}, strategy III changed any field.")
    if (fewest := min(game.trials for game in games.values())) < 10:
        items.append(f"Some cells have only {counted(fewest, 'campaign')}, where 10 are advised.")
    return Section("limits", "Method and limits", [Bullets(items)])


def write_strategies_report(
    folder: str | os.PathLike[str], out: str | os.PathLike[str]
) -> StrategiesReport:
    """Writes the report into `out`. It needs no compiler, and the run may be unfinished."""
    campaigns = load_campaigns(folder)
    manifest = campaigns.manifest
    if not finished_targets(campaigns):
        raise InputError(f"{folder} has no target with results for every strategy; resume its run")
    solved = {kind: solve_measured(strategy_payoffs(campaigns, kind)) for kind in Payoff}
    solutions = {kind: solution for kind, solution in solved.items() if solution}
    of_programs = (claims_section, reach_section) if measured_programs(campaigns) else ()
    with figure_style():
        sections = [
            _equilibria(campaigns, solutions),
            *(build(campaigns) for build in (_payoffs, _played, *of_programs, _bugs, _limits)),
        ]
    subtitle = (
        f"{counted(len(campaigns.rows), 'campaign')} of "
        f"{counted(manifest.settings.messages, 'message')} on "
        f"{counted(len(campaigns.targets), 'target')}. Started {moment(manifest.started)}."
    )
    page = Page(f"Taint-guided strategies: {manifest.name}", subtitle, sections)
    headlines = [
        f"The {kind} game: {mix_text(each.equilibrium.fuzzer)}; "
        f"value {figure(each.equilibrium.value)}"
        for kind, each in solutions.items()
    ]
    finders = sum(bool(row.bugs) for row in campaigns.rows.values())
    headlines.append(f"{finders:,} of {counted(len(campaigns.rows), 'campaign')} found a bug")
    return StrategiesReport(Path(folder), write_page(page, Path(out)), tuple(headlines))
