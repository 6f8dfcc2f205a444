"""Puts an experiment's report together from its sections, and writes it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gamefuzz.analysis.cells import Grid, Metric
from gamefuzz.analysis.selection import Run, Runs, listed_runs, select
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.survival import RESOLUTION_SECONDS
from gamefuzz.execution.progress import counted
from gamefuzz.execution.timeouts import timeout_lines
from gamefuzz.model.brief import brief
from gamefuzz.report import result_tables
from gamefuzz.report.answer import answer, tally_card
from gamefuzz.report.baseline_section import baseline_section
from gamefuzz.report.bug_section import bug_section
from gamefuzz.report.coverage_section import coverage_section
from gamefuzz.report.depth_figures import GamePictures, draw_games
from gamefuzz.report.equilibrium_section import equilibrium_section
from gamefuzz.report.figures import figure_style
from gamefuzz.report.layout import a_bug, by_game, first_bug, is_large
from gamefuzz.report.overall import ranking_section
from gamefuzz.report.overview import overview_table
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
from gamefuzz.report.tables import Table
from gamefuzz.report.thesis.claims import claims_section
from gamefuzz.report.thesis.figures import thesis_section
from gamefuzz.report.wording import file_stem
from gamefuzz.storage.campaigns import holds_campaigns
from gamefuzz.storage.reader import Results
from gamefuzz.storage.rows import Outcome


@brief
@dataclass(frozen=True)
class Report:
    """A report that was written."""

    page: Path
    """index.html. The summary, the figures and the tables lie beside it."""
    headlines: tuple[str, ...]
    """The answers that the page opens with, as text: overall, and for each of a few games."""


def _shortfall(grid: Grid) -> list[Block]:
    pending = sum(cell.pending for cell in grid.cells.values())
    errors = sum(cell.outcomes[Outcome.ERROR] for cell in grid.cells.values())
    if not pending + errors:
        return []
    planned = counted(sum(cell.planned for cell in grid.cells.values()), "trial")
    text = f"This run is incomplete. Of {planned}, not run yet: {pending:,}; failed: {errors:,}."
    return [Text(text, warning=True)]


def _doubtful_timeouts(study: Study) -> list[Block]:
    trials = study.named_trials
    remarked = trials[(trials["outcome"] == Outcome.TIMEOUT.value) & trials["detail"].notna()]
    rows = remarked[["game", "variant", "depth", "detail"]].itertuples(index=False, name=None)
    lines = timeout_lines(rows, set(filter(study.grid.has_depth, study.grid.games)))
    if len(lines) > 1 and is_large(study.grid):
        text = f"{counted(len(remarked), 'timeout')} may have another cause than a slow search."
        table = Table("doubtful-timeouts", "Doubtful timeouts.", ["remark"], [[it] for it in lines])
        return [Text(text, warning=True), Folded("Which they are", table)]
    return [Text(f"{line}.", warning=True) for line in lines]


def _times_bugs(study: Study) -> bool:
    """A run for coverage that met no bug has no times to compare."""
    return study.has_finds or not study.grid.manifest.config.coverage


def _answer(study: Study) -> Section:
    grid = study.grid
    ratios = "are geometric means over depths" if grid.has_depths else "are of medians"
    floor = f" A find counts as at least {RESOLUTION_SECONDS:g} s."
    key = Text(
        f"A variant wins {'' if grid.is_depth_study else 'a game '}if it is significantly faster "
        f"than every other. Ratios {ratios}, with 95% intervals in brackets, and ≥ marks a bound "
        f"left by capped trials. A12 is the chance that the leader's trial finds {a_bug(grid)} "
        f"first. Each p is Holm-corrected.{floor * (not grid.is_depth_study)}"
    )
    cards = [answer(study, game) for game in grid.games]
    blocks: list[Block] = []
    if is_large(grid) and (_times_bugs(study) or not study.coverage_rankings):
        blocks.append(tally_card(cards))
    blocks += [*by_game(grid, "The answer for each game", cards), *_doubtful_timeouts(study)]
    if _times_bugs(study):
        blocks += [key, overview_table(grid)]
    return Section("answer", "Who wins each game", blocks)


def _depths(study: Study, drawn: Sequence[GamePictures]) -> Section:
    tables = [Folded(f"Every cell's {m}", result_tables.cell_table(study, m)) for m in Metric]
    if not study.grid.has_depths:
        return Section("cells", f"Time and execs to {first_bug(study.grid)}", tables)
    blocks: list[Block] = [
        Text(
            "Means with 95% bootstrap bands. Times are restricted to the cap. Execs are restricted "
            "to a horizon, the most execs for which every variant at that depth has been observed. "
            "A hollow point is capped: some trials had not found the bug by then, so the true mean "
            "is higher. Points at one depth are set slightly apart."
        )
    ]
    blocks += by_game(study.grid, "Each game's means", [it for game in drawn for it in game.means])
    return Section("depths", "Time and execs by depth", [*blocks, *tables])


def _survival(grid: Grid, drawn: Sequence[GamePictures]) -> Section | None:
    figures = by_game(grid, "Each game's curves", [it for game in drawn for it in game.survival])
    text = Text(
        "Kaplan-Meier curves. One that rises further to the left belongs to a faster variant."
    )
    return Section("survival", "Survival curves", [text, *figures]) if figures else None


def _deepest(grid: Grid) -> Section | None:
    blocks = by_game(grid, "Each game's deepest bugs", [result_tables.deepest_table(grid)])
    return Section("deepest", "Deepest bug found", blocks) if grid.has_depths else None


def _pairs(study: Study) -> Section | None:
    strata = ", stratified by depth, over the depths that both variants ran"
    reached = ", over the depths at which either median was reached"
    text = Text(
        f"Two-sided permutation log-rank tests at the 5% level{strata * study.grid.has_depths}. "
        "The median ratio is that of the variant behind to the one "
        f"ahead{reached * study.grid.has_depths}. A rounded or sampled p has a "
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
    blocks = by_game(study.grid, "Each game's tests", blocks)
    return Section("pairs", "Pairwise tests", [text, *blocks]) if blocks else None


def _efficiency(study: Study) -> Section | None:
    text = Text(
        "Each pick from the input becomes a move, or is wasted on an action that is unavailable or "
        "on arguments that are illegal. A variant can lose by waste or by slowness."
    )
    table = result_tables.efficiency_table(study)
    blocks = [text, *by_game(study.grid, "Each game's speeds", [table])]
    return Section("efficiency", "Speed and wasted picks", blocks) if table.rows else None


def _accounting(study: Study) -> Section:
    tables = [
        result_tables.accounting_table(study.grid),
        result_tables.trouble_table(study),
    ]
    blocks = by_game(study.grid, "Trials by outcome", [table for table in tables if table.rows])
    return Section("accounting", "Trial accounting", blocks)


def _timing(study: Study) -> list[Section | None]:
    drawing = draw_games(study)
    # The tests are computed while other processes draw.
    tests = [_deepest(study.grid), baseline_section(study), _pairs(study)]
    drawn = list(drawing)
    return [_depths(study, drawn), _survival(study.grid, drawn), *tests]


def _sections(study: Study) -> list[Section | None]:
    # These come first, so that the means and the medians share one bootstrap.
    timing = _timing(study) if _times_bugs(study) else []
    # In any other experiment, a game that has the name of one of the thesis's may have other bugs.
    like_thesis = study.grid.is_depth_study
    return [
        ranking_section(study),
        _answer(study),
        bug_section(study),
        coverage_section(study),
        thesis_section(study) if like_thesis else None,
        *timing,
        _efficiency(study),
        equilibrium_section(study),
        claims_section(study) if like_thesis else None,
        _accounting(study),
        provenance_section(study.results),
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
        first, *others = filter(None, _sections(study))
    cautions = [*_shortfall(grid), *(Text(note, warning=True) for note in study.results.notes)]
    sections = [replace(first, blocks=[*cautions, *first.blocks]), *others]
    config = grid.manifest.config
    return Page(
        f"Fuzzing report: {config.name} (profile {config.profile_text})", subtitle, sections
    )


def campaigns_folder(runs: Sequence[Run]) -> Path | None:
    """Returns the folder if there is only one, and `gamefuzz strategies` wrote it."""
    if len(runs) != 1 or isinstance(runs[0], Results):
        return None
    return Path(runs[0]) if holds_campaigns(Path(runs[0])) else None


def _headlines(page: Page) -> tuple[str, ...]:
    return tuple(
        " ".join([f"{block.topic}:", block.statement, *block.grounds])
        if isinstance(block, Card)
        else block.text
        for section in page.sections
        if section.id in ("ranking", "answer")
        for block in section.blocks
        if isinstance(block, Card) or (isinstance(block, Text) and block.warning)
    )


def write_report(
    results: Runs,
    out: str | os.PathLike[str] | None = None,
    *,
    variants: str | Iterable[str] | None = None,
    rename: Mapping[str, str] | None = None,
) -> Report:
    """Writes the report of one run or of several comparable ones, finished or not.

    `out` defaults to report/NAME. `variants` and `rename` are those of `select`.
    """
    runs = listed_runs(results)
    if (campaigns := campaigns_folder(runs)) and variants is None and not rename:
        default = Path("report", file_stem(campaigns.resolve().name))
        written = write_strategies_report(campaigns, out or default)
        return Report(written.page, written.headlines)
    study = Study(select(runs, variants=variants, rename=rename))
    name = study.grid.manifest.config.name
    folder = Path("report", file_stem(name)) if out is None else Path(out)
    check_folder(folder)
    page = experiment_page(study)
    return Report(write_page(page, folder), _headlines(page))
