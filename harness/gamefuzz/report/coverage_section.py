"""Makes the section on coverage: the game's own edges over time, and at the end."""

from collections.abc import Mapping

import numpy as np

from gamefuzz.analysis.baseline import baseline_of, is_random_play
from gamefuzz.analysis.cells import Grid, Series
from gamefuzz.analysis.coverage import final_edges
from gamefuzz.analysis.equilibrium import some_of
from gamefuzz.analysis.progress import Band, share_bands, times_to
from gamefuzz.analysis.study import Study
from gamefuzz.execution.progress import counted
from gamefuzz.model.games import Framework
from gamefuzz.report.figures import draw_all
from gamefuzz.report.layout import by_game
from gamefuzz.report.page import Block, Folded, Section, Text
from gamefuzz.report.progress_figures import SHARE, Progress, progress_figure
from gamefuzz.report.tables import Entry, Table
from gamefuzz.report.wording import file_stem, numbered


def implementation_name(grid: Grid, game: str, framework: Framework | None) -> str:
    """Returns a game's name, with its framework if the experiment has it in two."""
    twins = sum(name == game for name, _ in grid.implementations) > 1
    return f"{game} ({framework})" if twins else game


def _stem(grid: Grid, game: str, framework: Framework | None) -> str:
    alone = implementation_name(grid, game, framework) == game
    return file_stem(game) if alone else f"{file_stem(game)}-{framework}"


def _over_random(grid: Grid, bands: Mapping[Series, Band], series: Series) -> float | None:
    baseline = baseline_of(grid, series, bands)
    if baseline is None or not bands[baseline].final.value:
        return None
    return 100 * (bands[series].final.value / bands[baseline].final.value - 1)


def _final_table(study: Study) -> Table:
    grid = study.grid
    order = sorted(grid.series, key=lambda series: not is_random_play(grid, series))
    rows: list[list[Entry]] = [
        [
            implementation_name(grid, *key),
            *(bands[it].final if it in bands else None for it in order),
        ]
        for key, bands in study.coverage.items()
    ]
    caption = "Mean edges at the end of a trial, with 95% bootstrap intervals."
    return Table("coverage", caption, ["game", *map(grid.name, order)], rows, whole=True)


def coverage_trials_table(study: Study) -> Table:
    grid = study.grid
    rows: list[list[Entry]] = []
    for key, bands in study.coverage.items():
        for series, band in bands.items():
            cells = [place[series] for place in grid.implementations[key] if series in place]
            edges = np.concatenate([final_edges(cell) for cell in cells])
            early = sum(int((cell.cut_short | cell.stopped).sum()) for cell in cells)
            row: list[Entry] = [implementation_name(grid, *key), grid.name(series), len(edges)]
            row += [early, band.final, int(edges.min()), int(edges.max())]
            rows.append([*row, _over_random(grid, bands, series)])
    columns = ["game", "variant", "trials", "ended early", "mean edges", "fewest", "most"]
    caption = "Edges at the end of a trial. One that ended early keeps the edges that it had."
    columns.append("% over random play")
    return Table("coverage-trials", caption, columns, rows, whole=True, estimated=["mean edges"])


def _warnings(grid: Grid) -> list[Block]:
    stopped = dict.fromkeys(key.game for key, cell in grid.cells.items() if cell.stopped.any())
    unknown = sum(cell.trials - len(final_edges(cell)) for cell in grid.cells.values())
    texts = []
    if stopped:
        texts.append(
            f"Trials stopped at their first bug on {some_of(list(stopped))}. A quicker finder "
            "covers less there, so those games are not ranked by coverage. Set `until: cap`."
        )
    if unknown:
        texts.append(f"Left out, since no coverage was measured: {counted(unknown, 'trial')}.")
    return [Text(text, warning=True) for text in texts]


def _overall(study: Study) -> list[Progress]:
    grid, figures = study.grid, []
    for position, ranking in enumerate(study.coverage_rankings):
        framework = grid.framework(ranking.series[0])
        games = [grid.implementations[game, framework] for game in ranking.targets]
        bands = share_bands(ranking.series, games, times_to(grid.cap))
        name = numbered("coverage-over-time", position)
        title = f"Mean over {counted(len(games), 'target')}"
        figures.append(Progress.of(grid, bands, name, title, SHARE))
    return figures


def coverage_section(study: Study) -> Section | None:
    """Returns None if the experiment does not measure coverage."""
    grid = study.grid
    if not grid.manifest.config.coverage:
        return None
    text = Text(
        "The game's own edges, counted on one common build. Curves are means with 95% bootstrap "
        "bands. Two implementations of a game have different edges, and are shown apart."
    )
    blocks: list[Block] = [text, *_warnings(grid), *map(progress_figure, _overall(study))]
    names = {key: implementation_name(grid, *key) for key in study.coverage}
    games = [
        Progress.of(grid, bands, f"{_stem(grid, *key)}-coverage", names[key], "mean edges")
        for key, bands in study.coverage.items()
    ]
    if games:
        curves = list(draw_all(progress_figure, games))
        blocks += by_game(grid, "Coverage over time in each game", curves)
        blocks += [
            _final_table(study),
            Folded("Every variant's edges", coverage_trials_table(study)),
        ]
    return Section("coverage", "Coverage", blocks)
