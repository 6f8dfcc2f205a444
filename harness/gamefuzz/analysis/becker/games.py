"""Makes the three games of Becker et al. from campaigns, and compares payoffs with bugs found."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.stats import spearmanr

from gamefuzz.analysis.becker import Payoff, final_payoff
from gamefuzz.analysis.equilibrium import (
    Measurements,
    payoffs_of,
    scaled,
    scaled_table,
    solve,
    some_of,
    target_name,
)
from gamefuzz.analysis.survival import Floats, Sample, point_restricted_mean
from gamefuzz.storage.campaigns import CampaignRow, Campaigns, Phases

Target = tuple[str, int]
"""A game with a depth, or a program with depth 1."""
TWO_PHASE = "two-phase"
_DIGITS = 6
_FEWEST_STRATEGIES = 3
_MEANINGS = {
    Payoff.ENTROPY: "a campaign's highest entropy over log2 of its messages",
    Payoff.POWER: "a campaign's highest power over log2 of its messages",
    Payoff.COMBINED: "the sum of the entropy and power payoffs, each over the best strategy's",
}


def mix_name(kind: Payoff) -> str:
    return f"{kind} mix"


def label_of(campaigns: Campaigns, target: Target) -> str:
    """A program that was not traced by copies alone says so wherever it is named."""
    if program := campaigns.manifest.games[target[0]].program:
        return f"{target[0]} (re-tainted)" if program.retaint else target[0]
    return target_name(*target)


def final_payoffs(rows: Sequence[CampaignRow]) -> Floats:
    """Returns a row for each campaign, with its entropy payoff and its power payoff."""
    return np.array([[final_payoff(row.entropy), final_payoff(row.power)] for row in rows])


def _payoff(kind: Payoff, means: Floats) -> Floats:
    if kind is Payoff.COMBINED:
        return scaled(means[..., 0]) + scaled(means[..., 1])
    return means[..., int(kind is Payoff.POWER)]


def finished_targets(campaigns: Campaigns) -> list[Target]:
    """Returns the targets on which every pure strategy has a campaign."""
    strategies = campaigns.manifest.strategies
    return [t for t in campaigns.targets if all(campaigns.trials(t, each) for each in strategies)]


def strategy_payoffs(campaigns: Campaigns, kind: Payoff) -> Measurements:
    strategies, targets = campaigns.manifest.strategies, finished_targets(campaigns)
    cells = {
        (strategy, label_of(campaigns, target)): final_payoffs(campaigns.trials(target, strategy))
        for strategy in strategies
        for target in targets
    }
    unfinished = [
        label_of(campaigns, target) for target in campaigns.targets if target not in targets
    ]
    left_out = f"Left out, since some strategy has no result there: {some_of(unfinished)}."
    return Measurements(
        strategies,
        tuple(label_of(campaigns, target) for target in targets),
        cells,
        partial(_payoff, kind),
        f"The payoff is {_MEANINGS[kind]}, as a share of the best strategy's on that target.",
        (left_out,) if unfinished else (),
    )


def equilibrium_mixes(campaigns: Campaigns) -> dict[str, Phases]:
    """Returns the entropy game's mix, the power game's, and the one after the other."""
    mixes: dict[str, Phases] = {}
    for kind in (Payoff.ENTROPY, Payoff.POWER):
        table = scaled_table(strategy_payoffs(campaigns, kind))
        if table and len(table.strategies) > 1:
            # Rounded, so that a solver's last digit never makes a finished campaign out of date.
            shares = {name: round(share, _DIGITS) for name, share in solve(table).fuzzer.items()}
            mixes[mix_name(kind)] = ({name: share for name, share in shares.items() if share},)
    if len(mixes) == 2:
        mixes[TWO_PHASE] = mixes[mix_name(Payoff.ENTROPY)] + mixes[mix_name(Payoff.POWER)]
    return mixes


def messages_to_bug(rows: Sequence[CampaignRow]) -> Sample:
    """Counts the messages to the first bug. A campaign without one is censored at its last."""
    firsts = [min((bug.first_message for bug in row.bugs), default=len(row.power)) for row in rows]
    return Sample.of(firsts, [bool(row.bugs) for row in rows])


def agreement(campaigns: Campaigns, kind: Payoff) -> list[float | None]:
    """Returns Spearman's correlation of payoff with finding a bug early, for each finished target.

    It is None where the strategies are too few, or all tie on either side.
    """
    measured, horizon = strategy_payoffs(campaigns, kind), campaigns.manifest.settings.messages
    correlations: list[float | None] = []
    for column, target in enumerate(finished_targets(campaigns)):
        payoffs = payoffs_of(measured)[:, column].round(9)
        samples = (messages_to_bug(campaigns.trials(target, name)) for name in measured.strategies)
        waits = np.array([point_restricted_mean(each, horizon).value for each in samples]).round(9)
        ranked = len(waits) >= _FEWEST_STRATEGIES and np.ptp(waits) > 0 and np.ptp(payoffs) > 0
        correlations.append(float(spearmanr(payoffs, -waits).statistic) if ranked else None)
    return correlations
