"""The bugs that each strategy found, and whether its payoffs foretold them."""

from collections.abc import Sequence

import numpy as np
from scipy.stats import spearmanr

from gamefuzz.analysis.payoff_measured import payoffs_of
from gamefuzz.analysis.payoff_strategies import finished_targets, strategy_payoffs
from gamefuzz.analysis.survival import Sample, point_restricted_mean
from gamefuzz.analysis.taint_payoffs import Payoff
from gamefuzz.storage.campaigns import CampaignRow, Campaigns

_FEWEST_STRATEGIES = 3


def messages_to_bug(rows: Sequence[CampaignRow]) -> Sample:
    """To the first bug of any kind. A campaign without one is censored at its last message."""
    firsts = [min((bug.first_message for bug in row.bugs), default=len(row.power)) for row in rows]
    return Sample.of(firsts, [bool(row.bugs) for row in rows])


def agreement(campaigns: Campaigns, kind: Payoff) -> list[float | None]:
    """For each finished target, Spearman's correlation of payoff with finding a bug early.

    None where the strategies are too few, or all tie on either side.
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
