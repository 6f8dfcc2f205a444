"""Builds the targets of a run, one on each core, before any trial starts."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from gamefuzz import plugins
from gamefuzz.build.builders import open_toolchain
from gamefuzz.build.cache import BuildCache
from gamefuzz.config.experiment import Cell, Experiment
from gamefuzz.errors import GamefuzzError
from gamefuzz.execution.cores import core_count
from gamefuzz.execution.pool import POLL_SECONDS
from gamefuzz.execution.progress import note, progress_bar
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.storage.writer import ResultsWriter
from gamefuzz.targets.linking import Target, build_target
from gamefuzz.workflows.benchmark.plan import CellKey, cell_key


def prepare_targets(
    experiment: Experiment, unfinished: Collection[CellKey], store: ResultsWriter, builder: str
) -> dict[CellKey, Target | GamefuzzError]:
    """Builds the cells that have work left, and has the store check and record their binaries."""
    cells = [cell for cell in experiment.cells() if cell_key(cell) in unfinished]
    cells += _finished_samples(experiment, unfinished)
    with open_toolchain(builder) as toolchain:
        store.use_toolchain(toolchain.identity)
        built = build_cells(BuildCache(toolchain), cells, experiment.sanitizer)
    for failure in dict.fromkeys(str(it) for it in built if isinstance(it, GamefuzzError)):
        note(f"gamefuzz: {failure}")
    for cell, target in zip(cells, built, strict=True):
        if isinstance(target, Target):
            flags = plugins.engines().parts[cell.engine].flags(cell.search(1))
            store.add_target(cell, target, flags)
    return dict(zip(map(cell_key, cells), built, strict=True))


def _finished_samples(experiment: Experiment, unfinished: Collection[CellKey]) -> list[Cell]:
    """Picks one finished cell of each framework and engine.

    If the runtime or an engine's flags have changed since, the store sees it in these, and
    refuses to put a new variant beside the old rows.
    """
    finished = (cell for cell in experiment.cells() if cell_key(cell) not in unfinished)
    return list({(cell.variant.framework, cell.engine): cell for cell in finished}.values())


def build_cells(
    cache: BuildCache, cells: Sequence[Cell], sanitizer: Sanitizer
) -> list[Target | GamefuzzError]:
    """Returns each cell's target, or the error that stopped its build. The others still build."""

    def build(cell: Cell) -> Target | GamefuzzError:
        try:
            return build_target(
                cache, cell.game, cell.variant, plugins.engines().parts[cell.engine], sanitizer
            )
        except GamefuzzError as error:
            return error

    with (
        progress_bar("Targets", len(cells)) as bar,
        ThreadPoolExecutor(core_count(), thread_name_prefix="build") as threads,
    ):
        try:
            futures = [threads.submit(build, cell) for cell in cells]
            while waiting := wait(futures, POLL_SECONDS).not_done:
                bar.show(len(cells) - len(waiting))
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            cache.toolchain.close()
            raise
    return [future.result() for future in futures]
