"""Judges each of the thesis's claims by the trials at hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from gamefuzz.analysis.cells import Cell
from gamefuzz.analysis.pairwise import PairTest, find_pair
from gamefuzz.analysis.permutation import holm, logrank_stratum, permutation_test
from gamefuzz.analysis.study import Study
from gamefuzz.analysis.survival import ALPHA
from gamefuzz.analysis.thesis.published import (
    THESIS_CAP_SECONDS,
    Claim,
    ClaimKind,
    thesis_claims,
    thesis_series,
)
from gamefuzz.storage.rows import Outcome

FEWEST_TRIALS = 3
"""A cell with fewer cannot show that a variant usually finds a bug, or that it does not."""


class Verdict(StrEnum):
    HOLDS = "holds"
    CONTRADICTED = "contradicted"
    NOT_ENOUGH_DATA = "not enough data"


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    verdict: Verdict
    evidence: str
    pair: PairTest | None = None
    """For a comparison, the test that decided it."""


def _listed(depths: Sequence[int]) -> str:
    if len(depths) > 4:
        return f"{len(depths)} depths from {depths[0]} to {depths[-1]}"
    return f"depth{'s' * (len(depths) > 1)} {', '.join(map(str, depths))}"


def _beats(claim: Claim, study: Study) -> Judgement:
    grid, tests = study.grid, study.family(claim.game, claim.metric, claim.depths)
    subject = thesis_series(grid, claim.variant)
    met = {name: find_pair(tests, subject, thesis_series(grid, name)) for name in claim.rivals}
    run = [pair for pair in met.values() if pair]
    if lost := [pair for pair in run if pair.significant and pair.behind == subject]:
        return Judgement(claim, Verdict.CONTRADICTED, f"at {_listed(lost[0].depths)}", lost[0])
    if absent := [grid.display_name(name) for name, pair in met.items() if pair is None]:
        evidence = f"not run beside {', '.join(absent)} at these depths"
        return Judgement(claim, Verdict.NOT_ENOUGH_DATA, evidence)
    weakest = max(run, key=lambda pair: (pair.adjusted_p, -pair.a12))
    verdict = Verdict.HOLDS if weakest.significant else Verdict.NOT_ENOUGH_DATA
    return Judgement(claim, verdict, f"at {_listed(weakest.depths)}", weakest)


def _beats_always(claim: Claim, study: Study) -> Judgement:
    grid = study.grid
    samples = grid.samples(claim.game, claim.metric)
    (rival,) = claim.rivals
    ours, theirs = (samples.get(thesis_series(grid, name), {}) for name in (claim.variant, rival))
    rival = grid.display_name(rival)
    depths = [depth for depth in ours if depth in theirs and depth in claim.depths]
    if not depths:
        return Judgement(claim, Verdict.NOT_ENOUGH_DATA, f"not run beside {rival} at these depths")
    tests = [
        permutation_test([logrank_stratum(ours[depth], theirs[depth])], family=len(depths))
        for depth in depths
    ]
    # Any one depth can contradict the claim, which calls for a correction. It holds only if
    # every depth agrees, which does not: that is an intersection-union test.
    corrected = zip(depths, tests, holm([test.p for test in tests]), strict=True)
    if lost := {depth: p for depth, test, p in corrected if test.statistic < 0 and p <= ALPHA}:
        evidence = (
            f"{rival} is ahead at {_listed(list(lost))} "
            f"(p ≤ {max(lost.values()):.2g}, Holm over {len(depths)} depths)"
        )
        return Judgement(claim, Verdict.CONTRADICTED, evidence)
    won = sum(test.statistic > 0 and test.p <= ALPHA for test in tests)
    evidence = f"significantly ahead at {won} of {len(depths)} depths run"
    if won < len(depths):
        return Judgement(claim, Verdict.NOT_ENOUGH_DATA, evidence)
    if depths[-1] < claim.depths[-1]:
        evidence = f"{evidence}, but the deepest was {depths[-1]}"
        return Judgement(claim, Verdict.NOT_ENOUGH_DATA, evidence)
    evidence = f"{evidence} (each p ≤ {max(test.p for test in tests):.2g})"
    return Judgement(claim, Verdict.HOLDS, evidence)


def _finds_in_time(cell: Cell) -> int:
    return cell.finds_within(THESIS_CAP_SECONDS)


def _surely_missed(cell: Cell, cap: float) -> bool:
    """Whether enough trials had the thesis's full time, and none of them found the bug."""
    lasted = cell.trials - cell.outcomes[Outcome.OTHER_CRASH]
    return cap >= THESIS_CAP_SECONDS and lasted >= FEWEST_TRIALS and not _finds_in_time(cell)


def _usually_finds(cell: Cell) -> bool:
    return FEWEST_TRIALS <= cell.trials <= 2 * _finds_in_time(cell)


def _finds(claim: Claim, cells: Mapping[int, Cell], cap: float) -> tuple[Verdict, list[int]]:
    """The verdict, and the depths that show it. "Up to" also says that it fails beyond."""
    within = [depth for depth in cells if depth in claim.depths]
    beyond = [depth for depth in cells if depth > claim.depths[-1]]
    if missed := [depth for depth in within if _surely_missed(cells[depth], cap)]:
        return Verdict.CONTRADICTED, missed[:1]
    if reached := [depth for depth in beyond if _finds_in_time(cells[depth])]:
        return Verdict.CONTRADICTED, reached[-1:]
    reaches = claim.depths[-1] in cells and _usually_finds(cells[claim.depths[-1]])
    stops = bool(beyond) and _surely_missed(cells[beyond[0]], cap)
    return Verdict.HOLDS if reaches and stops else Verdict.NOT_ENOUGH_DATA, within[-1:] + beyond[:1]


def _fails(claim: Claim, cells: Mapping[int, Cell], cap: float) -> tuple[Verdict, list[int]]:
    """One find contradicts "does not find". So does a variant that never starts to find."""
    before = [depth for depth in cells if depth < claim.depths[0]]
    after = [depth for depth in cells if depth >= claim.depths[0]]
    if reached := [depth for depth in after if _finds_in_time(cells[depth])]:
        return Verdict.CONTRADICTED, reached[-1:]
    if 1 in before and all(_surely_missed(cells[depth], cap) for depth in before):
        return Verdict.CONTRADICTED, before[:1]
    # The thesis's own grids start up to two depths into the range that it names.
    shown = any(d <= claim.depths[0] + 2 and _surely_missed(cells[d], cap) for d in after)
    return Verdict.HOLDS if shown else Verdict.NOT_ENOUGH_DATA, before[-1:] + after[:1]


def _reach(claim: Claim, study: Study) -> Judgement:
    grid = study.grid
    planned = grid.games[claim.game].get(thesis_series(grid, claim.variant), {})
    cells = {depth: cell for depth, cell in planned.items() if cell.trials}
    if not cells:
        return Judgement(claim, Verdict.NOT_ENOUGH_DATA, "not run at these depths")
    verdict, depths = (_finds if claim.kind is ClaimKind.FINDS else _fails)(claim, cells, grid.cap)
    tallies = " and ".join(
        f"{_finds_in_time(cells[depth])} of {cells[depth].trials} trials at depth {depth}"
        for depth in depths
    )
    seconds = min(grid.cap, THESIS_CAP_SECONDS)
    return Judgement(claim, verdict, f"found in {tallies} within {seconds:g} s")


def judge_claims(study: Study) -> list[Judgement]:
    """Returns a judgement for each claim about a game in the experiment."""
    judges = {ClaimKind.BEATS: _beats, ClaimKind.BEATS_ALWAYS: _beats_always}
    claims = (claim for claim in thesis_claims() if claim.game in study.grid.games)
    return [judges.get(claim.kind, _reach)(claim, study) for claim in claims]
