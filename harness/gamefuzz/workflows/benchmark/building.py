"""Builds the targets of a run, one on each core, before any trial starts."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

from gamefuzz import plugins
from gamefuzz.build.cache import BuildCache
from gamefuzz.build.progress import LOG_EVERY_SECONDS
from gamefuzz.build.toolchain import Toolchain
from gamefuzz.config.experiment import Cell, Experiment
from gamefuzz.engines.libfuzzer import LIBFUZZER
from gamefuzz.errors import GamefuzzError
from gamefuzz.execution.cores import core_count
from gamefuzz.execution.pool import POLL_SECONDS
from gamefuzz.execution.progress import note, progress_bar
from gamefuzz.model.findings import FindingKind
from gamefuzz.model.games import Game
from gamefuzz.model.goals import Bugs
from gamefuzz.storage.writer import ResultsWriter
from gamefuzz.targets.linking import KINDS, Target, build_target
from gamefuzz.workflows.benchmark.coverage import Meter, build_meter
from gamefuzz.workflows.benchmark.naming import Namer
from gamefuzz.workflows.benchmark.plan import CellKey, cell_key


@dataclass(frozen=True)
class CellBuild:
    """A cell's target, and what else its trials need."""

    target: Target
    unedited: Target | None = None
    """For a game with a real bug, a plain player of the game without it."""
    namer: Namer | None = None
    meter: Meter | None = None


def prepare_targets(
    experiment: Experiment,
    unfinished: Collection[CellKey],
    store: ResultsWriter,
    toolchain: Toolchain,
) -> dict[CellKey, CellBuild | GamefuzzError]:
    """Builds the cells that have work left, and has the store check and record their binaries."""
    cells = [cell for cell in experiment.cells() if cell_key(cell) in unfinished]
    cells += _finished_samples(experiment, unfinished)
    store.use_toolchain(toolchain.identity)
    built = build_cells(BuildCache(toolchain), cells, experiment)
    for failure in dict.fromkeys(str(it) for it in built if isinstance(it, GamefuzzError)):
        note(f"gamefuzz: {failure}")
    for cell, build in zip(cells, built, strict=True):
        if isinstance(build, CellBuild):
            flags = plugins.engines().parts[cell.engine].flags(cell.search(1))
            store.add_target(cell, build.target, flags)
    return dict(zip(map(cell_key, cells), built, strict=True))


def _finished_samples(experiment: Experiment, unfinished: Collection[CellKey]) -> list[Cell]:
    """Picks one finished cell of each framework and engine.

    If the runtime or an engine's flags have changed since, the store sees it in these, and
    refuses to put a new variant beside the old rows.
    """
    finished = (cell for cell in experiment.cells() if cell_key(cell) not in unfinished)
    return list({(cell.variant.framework, cell.engine): cell for cell in finished}.values())


def _build_cell(cache: BuildCache, cell: Cell, experiment: Experiment) -> CellBuild:
    def target_of(each: Cell) -> Target:
        engine, sanitizer = plugins.engines().parts[each.engine], experiment.sanitizer
        return build_target(cache, each.game, each.variant, engine, sanitizer, cell.against)

    build, goal = CellBuild(target_of(cell)), experiment.goal
    if goal.coverage or goal.keep_corpus:
        build = replace(build, meter=build_meter(cache, cell, goal, target_of))
    # It calls all that the variant's driver calls, and so meets the same defects of the game.
    plain = KINDS[cell.variant.framework].player(FindingKind.CRASH)[0]
    player = replace(plain.with_differences(cell.variant.differences), checks=cell.variant.checks)
    if cell.bug:
        game = Game.of(cell.game.name, [cell.unedited])
        unedited = target_of(replace(cell, game=game, variant=player, engine=LIBFUZZER.name))
        return replace(build, unedited=unedited)
    if goal.bugs is Bugs.ANY:
        return replace(build, namer=Namer(cache, cell, player, experiment))
    return build


def build_cells(
    cache: BuildCache, cells: Sequence[Cell], experiment: Experiment
) -> list[CellBuild | GamefuzzError]:
    """Returns each cell's targets, or the error that stopped its build. The others still build."""

    def build(cell: Cell) -> CellBuild | GamefuzzError:
        try:
            return _build_cell(cache, cell, experiment)
        except GamefuzzError as error:
            return error

    with (
        progress_bar("Targets", len(cells), LOG_EVERY_SECONDS) as bar,
        ThreadPoolExecutor(core_count(), thread_name_prefix="build") as threads,
    ):
        try:
            futures = [threads.submit(build, cell) for cell in cells]
            while waiting := wait(futures, POLL_SECONDS).not_done:
                bar.show(len(cells) - len(waiting), cache.progress.text)
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            cache.toolchain.close()
            raise
    return [future.result() for future in futures]
