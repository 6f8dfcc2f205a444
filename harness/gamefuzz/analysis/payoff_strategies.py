"""The strategies' campaigns as the paper's three games, and the mixes that solve them."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gamefuzz.analysis.equilibrium import solve
from gamefuzz.analysis.payoff_experiment import some_of, target_name
from gamefuzz.analysis.payoff_measured import Measurements, scaled, scaled_table
from gamefuzz.analysis.survival import Floats
from gamefuzz.analysis.taint_payoffs import Payoff, final_payoff
from gamefuzz.storage.campaigns import CampaignRow, Campaigns, Phases

TWO_PHASE = "two-phase"
_DIGITS = 6
_MEANINGS = {
    Payoff.ENTROPY: "a campaign's highest entropy over log2 of its messages",
    Payoff.POWER: "a campaign's highest power over log2 of its messages",
    Payoff.COMBINED: "the sum of the entropy and power payoffs, each over the best strategy's",
}


def mix_name(kind: Payoff) -> str:
    return f"{kind} mix"


def final_payoffs(rows: Sequence[CampaignRow]) -> Floats:
    """A row for each campaign: its entropy payoff and its power payoff."""
    return np.array([[final_payoff(row.entropy), final_payoff(row.power)] for row in rows])


def _payoff(kind: Payoff, means: Floats) -> Floats:
    if kind is Payoff.COMBINED:
        return scaled(means[..., 0]) + scaled(means[..., 1])
    return means[..., int(kind is Payoff.POWER)]


def finished_targets(campaigns: Campaigns) -> list[tuple[str, int]]:
    """Those on which every pure strategy has a campaign."""
    strategies = campaigns.manifest.strategies
    return [t for t in campaigns.targets if all(campaigns.trials(t, each) for each in strategies)]


def strategy_payoffs(campaigns: Campaigns, kind: Payoff) -> Measurements:
    strategies, targets = campaigns.manifest.strategies, finished_targets(campaigns)
    cells = {
        (strategy, target_name(*target)): final_payoffs(campaigns.trials(target, strategy))
        for strategy in strategies
        for target in targets
    }
    unfinished = [target_name(*target) for target in campaigns.targets if target not in targets]
    left_out = f"Left out, since some strategy has no result there: {some_of(unfinished)}."
    return Measurements(
        strategies,
        tuple(target_name(*target) for target in targets),
        cells,
        partial(_payoff, kind),
        f"The payoff is {_MEANINGS[kind]}, as a share of the best strategy's on that target.",
        (left_out,) if unfinished else (),
    )


def equilibrium_mixes(campaigns: Campaigns) -> dict[str, Phases]:
    """The entropy game's mix, the power game's, and the one after the other."""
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
