"""Judges the claims of Becker et al., by their own Table I and by campaigns on programs.

Each claim says that some strategy or mix does at least as well as its rivals.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from gamefuzz.analysis.becker import PAPER_TABLES, Payoff
from gamefuzz.analysis.becker.games import Target, final_payoffs, finished_targets
from gamefuzz.analysis.equilibrium import PayoffTable, solve
from gamefuzz.analysis.payoff_csv import read_payoff_csv
from gamefuzz.analysis.survival import ALPHA, Floats, seeded
from gamefuzz.analysis.thesis.claims import FEWEST_TRIALS, Verdict
from gamefuzz.model.strategies import STRATEGIES
from gamefuzz.storage.campaigns import Campaigns

Mix = Mapping[str, float]
PAPER_MIX = {"II.b": 0.1, "IV": 0.9}
DRAWS = 4000
_PLAYED_MIX = "the mix as played"
_LINPHONE = "linphone-cli"
_TIE = 1e-9


@dataclass(frozen=True)
class Claim:
    text: str
    payoff: Payoff | None
    """None stands for the mean entropy of a campaign's messages."""
    subjects: tuple[Mix, ...]
    """Each of these is claimed to do as well as every rival."""
    rivals: tuple[str, ...] = tuple(STRATEGIES)
    is_equilibrium: bool = False
    """The worst target counts, not their mean, and the equilibrium is a rival too."""
    on_linphone: bool = False


@dataclass(frozen=True)
class Duel:
    """A claim's subject and the rival that does best against it."""

    score: float
    rival: Mix
    rival_score: float


@dataclass(frozen=True)
class Judgement:
    claim: Claim
    by_paper: Verdict | None
    """None if Table I does not bear on the claim."""
    verdict: Verdict
    duel: Duel | None = None
    """None if the campaigns that it needs were not played."""
    ahead: float | None = None
    """The share of the draws in which the subject does as well as that rival."""


@cache
def paper_table(kind: Payoff) -> PayoffTable:
    return read_payoff_csv(PAPER_TABLES[f"becker-{kind}"])


def paper_claims() -> list[Claim]:
    entropy, power, combined = Payoff
    tabled = {name: share for name, share in solve(paper_table(power)).fuzzer.items() if share}
    return [
        Claim(
            "The entropy game's equilibrium is II.b", entropy, ({"II.b": 1},), is_equilibrium=True
        ),
        Claim(
            "The power game's equilibrium is II.b 0.1 and IV 0.9, as the text has it",
            power,
            (PAPER_MIX,),
            is_equilibrium=True,
        ),
        Claim(
            "The power game's equilibrium is II.b 0.1 and III 0.9, as Table I has it",
            power,
            (tabled,),
            is_equilibrium=True,
        ),
        Claim("On Linphone, II.a has the most entropy", entropy, ({"II.a": 1},), on_linphone=True),
        Claim("On Linphone, II.b has the most power", power, ({"II.b": 1},), on_linphone=True),
        Claim("II.b's messages have more entropy than I.b's", None, ({"II.b": 1},), ("I.b",)),
        Claim(
            "Playing II.b 0.1 and IV 0.9 reaches more power than IV alone",
            power,
            ({_PLAYED_MIX: 1},),
            ("IV",),
        ),
        Claim(
            "II.b and IV are the best strategies",
            combined,
            ({"II.b": 1}, {"IV": 1}),
            ("I.a", "I.b", "II.a", "III"),
        ),
    ]


def judge_claims(campaigns: Campaigns) -> list[Judgement]:
    """Only programs count, and of those only the ones traced as in the paper, by copies alone."""
    games = campaigns.manifest.games
    programs = {target: games[target[0]].program for target in finished_targets(campaigns)}
    packages = {target: it.package for target, it in programs.items() if it and not it.retaint}
    linphones = [target for target, package in packages.items() if package == _LINPHONE]
    return [
        _judge(claim, campaigns, linphones if claim.on_linphone else list(packages))
        for claim in paper_claims()
    ]


def _scorer(claim: Claim, players: Sequence[str], payoffs: Floats) -> Callable[[Mix], Floats]:
    """The last two axes of the payoffs are the players and the targets."""

    def score(mix: Mix) -> Floats:
        by_target = np.array([mix.get(player, 0) for player in players]) @ payoffs
        return np.asarray(by_target.min(-1) if claim.is_equilibrium else by_target.mean(-1))

    return score


def _duels(claim: Claim, table: PayoffTable) -> list[tuple[Mix, Duel]]:
    """Pairs each subject with each rival, the subject's worst showing first."""
    rivals: list[Mix] = [{name: 1} for name in claim.rivals]
    if claim.is_equilibrium:
        rivals.append({name: share for name, share in solve(table).fuzzer.items() if share})
    score = _scorer(claim, table.strategies, table.payoffs)
    duels = [
        (subject, Duel(float(score(subject)), rival, float(score(rival))))
        for subject in claim.subjects
        for number, rival in enumerate(rivals)
        if rival != subject and rival not in rivals[:number]
    ]
    return sorted(duels, key=lambda pair: pair[1].score - pair[1].rival_score)


def _by_paper(claim: Claim) -> Verdict | None:
    if claim.payoff is None or _PLAYED_MIX in claim.subjects[0]:
        return None
    table = paper_table(claim.payoff)
    if claim.on_linphone:
        table = replace(table, targets=table.targets[:1], payoffs=table.payoffs[:, :1])
    worst = _duels(claim, table)[0][1]
    return Verdict.HOLDS if worst.score >= worst.rival_score - _TIE else Verdict.CONTRADICTED


def _judge(claim: Claim, campaigns: Campaigns, targets: list[Target]) -> Judgement:
    """A claim is contradicted only by one rival that is reliably ahead, not by the best of many."""
    unknown = Judgement(claim, _by_paper(claim), Verdict.NOT_ENOUGH_DATA)
    mixes = campaigns.manifest.mixes
    players = {name: name for name in STRATEGIES}
    if _PLAYED_MIX in claim.subjects[0]:
        players[_PLAYED_MIX] = next((name for name in mixes if mixes[name] == (PAPER_MIX,)), "")
    cells = [[campaigns.trials(target, name) for target in targets] for name in players.values()]
    if not targets or not all(map(all, cells)):
        return unknown
    trials = [
        [np.column_stack([final_payoffs(it), [np.mean(row.entropy) for row in it]]) for it in line]
        for line in cells
    ]
    means = np.array([[each.mean(axis=0) for each in line] for line in trials])
    table = PayoffTable(tuple(players), tuple(name for name, _ in targets), _payoffs(claim, means))
    duels = _duels(claim, table)
    if min(len(each) for line in trials for each in line) < FEWEST_TRIALS:
        return replace(unknown, duel=duels[0][1])
    score = _scorer(claim, table.strategies, _payoffs(claim, _plausible_means(trials)))
    leads = [score(subject) - score(duel.rival) for subject, duel in duels]
    ahead = [float(np.mean(lead >= -_TIE)) for lead in leads]
    weakest = int(np.argmin(ahead))
    verdict = Verdict.NOT_ENOUGH_DATA
    if ahead[weakest] < ALPHA / 2 / len(duels):
        verdict = Verdict.CONTRADICTED
    elif all(np.mean(lead > _TIE) >= 1 - ALPHA / 2 for lead in leads):
        verdict = Verdict.HOLDS
    return replace(unknown, verdict=verdict, duel=duels[weakest][1], ahead=ahead[weakest])


def _plausible_means(trials: list[list[Floats]]) -> Floats:
    """Draws each cell's means by Student's t, since a bootstrap of three trials is too narrow."""
    random = seeded(*(each for line in trials for each in line))

    def drawn(cell: Floats) -> Floats:
        error = cell.std(axis=0, ddof=1) / np.sqrt(len(cell))
        spread = random.standard_t(len(cell) - 1, (DRAWS, 1)) * error
        return np.asarray(np.maximum(cell.mean(axis=0) + spread, 0))

    return np.moveaxis(np.array([[drawn(each) for each in line] for line in trials]), 2, 0)


def _payoffs(claim: Claim, means: Floats) -> Floats:
    """Turns means by player, target and quantity into shares of the best pure strategy's."""
    best = means[..., : len(STRATEGIES), :, :].max(axis=-3, keepdims=True)
    entropy, power, typical = np.moveaxis(means / np.where(best > 0, best, 1), -1, 0)
    by_kind = {Payoff.ENTROPY: entropy, Payoff.POWER: power, Payoff.COMBINED: entropy + power}
    return np.asarray(by_kind[claim.payoff] if claim.payoff else typical)
