"""Puts an experiment's report together from its sections, and writes it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gamefuzz.analysis.cells import Grid, Metric
from gamefuzz.analysis.study import Study
from gamefuzz.execution.timeouts import timeout_lines
from gamefuzz.report import result_tables
from gamefuzz.report.answer import answer
from gamefuzz.report.depth_figures import GamePictures, draw_games
from gamefuzz.report.equilibrium_section import equilibrium_section
from gamefuzz.report.figures import figure_style
from gamefuzz.report.page import (
    Block,
    Card,
    Folded,
    Page,
    Section,
    Text,
    check_folder,
    write_page,
)
from gamefuzz.report.provenance import limits_section, moment, provenance_section
from gamefuzz.report.strategies import write_strategies_report
from gamefuzz.report.thesis.claims import claims_section
from gamefuzz.report.thesis.figures import thesis_section
from gamefuzz.report.wording import counted, file_stem
from gamefuzz.storage.campaigns import holds_campaigns
from gamefuzz.storage.reader import load_results
from gamefuzz.storage.rows import Outcome


@dataclass(frozen=True)
class Report:
    page: Path
    """index.html. The summary, the figures and the tables lie beside it."""
    headlines: tuple[str, ...]
    """The answer for each game, as text."""


def _shortfall(grid: Grid) -> list[Block]:
    pending = sum(cell.pending for cell in grid.cells.values())
    errors = sum(cell.outcomes[Outcome.ERROR] for cell in grid.cells.values())
    if not pending + errors:
        return []
    planned = counted(sum(cell.planned for cell in grid.cells.values()), "trial")
    text = f"This run is incomplete. Of {planned}, not run yet: {pending:,}; failed: {errors:,}."
    return [Text(text, warning=True)]


def _doubtful_timeouts(study: Study) -> list[Block]:
    trials = study.results.trials
    remarked = trials[(trials["outcome"] == Outcome.TIMEOUT.value) & trials["detail"].notna()]
    rows = remarked[["game", "variant", "depth", "detail"]].itertuples(index=False, name=None)
    return [Text(f"{line}.", warning=True) for line in timeout_lines(rows)]


def _answer(study: Study) -> Section:
    key = Text(
        "A variant wins if it is significantly faster than every other. Ratios are geometric means "
        "over depths, with 95% intervals in brackets, and ≥ marks a bound left by capped trials. "
        "A12 is the chance that the leader's trial finds the bug first. Each p is Holm-corrected."
    )
    cards = [answer(study, game) for game in study.grid.games]
    return Section(
        "answer", "Who wins", [*_shortfall(study.grid), *cards, *_doubtful_timeouts(study), key]
    )


def _depths(study: Study, drawn: Sequence[GamePictures]) -> Section:
    blocks: list[Block] = [
        Text(
            "Means with 95% bootstrap bands. Times are restricted to the cap. Execs are restricted "
            "to a horizon, the most execs for which every variant at that depth has been observed. "
            "A hollow point is capped: some trials had not found the bug by then, so the true mean "
            "is higher. Points at one depth are set slightly apart."
        )
    ]
    blocks += [figure for game in drawn for figure in game.means]
    blocks += [Folded(f"Every cell's {m}", result_tables.cell_table(study, m)) for m in Metric]
    return Section("depths", "Time and execs by depth", blocks)


def _survival(drawn: Sequence[GamePictures]) -> Section | None:
    figures = [figure for game in drawn for figure in game.survival]
    text = Text(
        "Kaplan-Meier curves. One that rises further to the left belongs to a faster variant."
    )
    return Section("survival", "Survival curves", [text, *figures]) if figures else None


def _deepest(study: Study) -> Section:
    return Section("deepest", "Deepest bug found", [result_tables.deepest_table(study.grid)])


def _pairs(study: Study) -> Section | None:
    text = Text(
        "Two-sided permutation log-rank tests at the 5% level, stratified by depth, over the "
        "depths that both variants ran. The median ratio is that of the variant behind to the one "
        "ahead, over the depths at which either median was reached. A rounded or sampled p has a "
        "floor: 0.0001, or lower in a table of over 100 tests."
    )
    tables = {
        metric: {
            game: result_tables.pairwise_table(study, game, metric)
            for game in study.grid.games
            if study.family(game, metric)
        }
        for metric in Metric
    }
    blocks: list[Block] = list(tables[Metric.SECONDS].values())
    blocks += [Folded(f"{game}, by execs", table) for game, table in tables[Metric.EXECS].items()]
    return Section("pairs", "Pairwise tests", [text, *blocks]) if blocks else None


def _efficiency(study: Study) -> Section | None:
    text = Text(
        "Each pick from the input becomes a move, or is wasted on an action that is unavailable or "
        "on arguments that are illegal. A variant can lose by waste or by slowness."
    )
    table = result_tables.efficiency_table(study)
    return Section("efficiency", "Speed and wasted picks", [text, table]) if table.rows else None


def _accounting(study: Study) -> Section:
    tables = [
        result_tables.accounting_table(study.grid),
        result_tables.trouble_table(study.results),
    ]
    return Section("accounting", "Trial accounting", [table for table in tables if table.rows])


def _sections(study: Study) -> list[Section | None]:
    drawn = draw_games(study)
    return [
        _answer(study),
        thesis_section(study),
        _depths(study, drawn),
        _survival(drawn),
        _deepest(study),
        _pairs(study),
        _efficiency(study),
        equilibrium_section(study),
        claims_section(study),
        _accounting(study),
        provenance_section(study.grid.manifest),
        limits_section(study),
    ]


def experiment_page(study: Study) -> Page:
    grid = study.grid
    trials = sum(cell.trials for cell in grid.cells.values())
    subtitle = (
        f"{counted(trials, 'trial')} of {counted(len(grid.series), 'variant')} on "
        f"{counted(len(grid.games), 'game')}, capped at {grid.cap:g} s. "
        f"Started {moment(grid.manifest.started)}."
    )
    with figure_style():
        sections = list(filter(None, _sections(study)))
    config = grid.manifest.config
    return Page(
        f"Fuzzing report: {config.name} (profile {config.profile_text})", subtitle, sections
    )


def write_report(
    results: str | os.PathLike[str], out: str | os.PathLike[str] | None = None
) -> Report:
    """Writes the report of a results folder, finished or not. `out` defaults to report/NAME."""
    if holds_campaigns(Path(results)):
        default = Path("report", file_stem(Path(results).resolve().name))
        written = write_strategies_report(results, out or default)
        return Report(written.page, written.headlines)
    study = Study(load_results(results))
    name = study.grid.manifest.config.name
    folder = Path("report", file_stem(name)) if out is None else Path(out)
    check_folder(folder)
    page = experiment_page(study)
    headlines = [
        " ".join([f"{block.topic}:", block.statement, *block.grounds])
        if isinstance(block, Card)
        else block.text
        for block in page.sections[0].blocks
        if isinstance(block, Card) or (isinstance(block, Text) and block.warning)
    ]
    return Report(write_page(page, folder), tuple(headlines))
