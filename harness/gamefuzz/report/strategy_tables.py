"""Makes the tables of the strategies report."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from gamefuzz.analysis.becker import Payoff
from gamefuzz.analysis.becker.games import (
    Target,
    agreement,
    final_payoffs,
    finished_targets,
    label_of,
    messages_to_bug,
)
from gamefuzz.analysis.survival import Floats, median, point_median
from gamefuzz.model.findings import FindingKind
from gamefuzz.report.equilibrium_text import mix_text
from gamefuzz.report.tables import Entry, Table
from gamefuzz.storage.campaigns import CampaignRow, Campaigns

_CAPTIONS = {
    Payoff.ENTROPY: "Table I (a), entropy: the highest in bits, over log2 of the messages.",
    Payoff.POWER: "Table I (b), power: the highest, over log2 of the messages.",
    Payoff.COMBINED: "Table I (c), combined: (a) plus (b), each over its column's best.",
}


def _subject(campaigns: Campaigns) -> str:
    return "Target" if any(it.program for it in campaigns.manifest.games.values()) else "Game"


def _means(campaigns: Campaigns, target: Target, player: str) -> Floats:
    trials = campaigns.trials(target, player)
    return np.asarray(final_payoffs(trials).mean(axis=0)) if trials else np.full(2, np.nan)


def _payoff(campaigns: Campaigns, target: Target, player: str, kind: Payoff) -> float:
    means = _means(campaigns, target, player)
    if kind is not Payoff.COMBINED:
        return float(means[int(kind is Payoff.POWER)])
    best = np.max([_means(campaigns, target, each) for each in campaigns.manifest.strategies], 0)
    return float((means / np.where(best > 0, best, 1)).sum())


def payoff_table(campaigns: Campaigns, kind: Payoff) -> Table:
    targets = finished_targets(campaigns)
    rows: list[list[Entry]] = [
        [player, *(_payoff(campaigns, target, player, kind) for target in targets)]
        for player in campaigns.manifest.strategies
    ]
    columns = ["Strategy", *(label_of(campaigns, target) for target in targets)]
    return Table(f"payoff-{kind}", _CAPTIONS[kind], columns, rows)


def played_table(campaigns: Campaigns) -> Table:
    rows: list[list[Entry]] = []
    for player, phases in campaigns.manifest.mixes.items():
        for phase, mix in enumerate(phases):
            played: Counter[str] = Counter()
            for row in (row for row in campaigns.rows.values() if row.player == player):
                played.update(row.played[phase])
            total = played.total()
            shares = mix_text({name: played[name] / total for name in mix}) if total else None
            rows.append([player, phase + 1, mix_text(mix), shares, total])
    columns = ["Campaign", "Phase", "Mix", "As drawn", "Messages"]
    return Table("mixes-played", "The mixes that were played.", columns, rows)


def worst_case_table(campaigns: Campaigns) -> Table:
    """Gives each player's measured payoff on its worst target, which an equilibrium maximises."""
    manifest = campaigns.manifest
    targets = finished_targets(campaigns)
    means = np.array([[_means(campaigns, t, name) for t in targets] for name in manifest.players])
    best = means[: len(manifest.strategies)].max(axis=0)
    shares = np.where(best > 0, means / np.where(best > 0, best, 1), np.inf).min(axis=1)
    rows: list[list[Entry]] = [
        [player, *(float(share) if np.isfinite(share) else None for share in worst)]
        for player, worst in zip(manifest.players, shares, strict=True)
    ]
    caption = "Each campaign's payoff on its worst target, as a share of the best pure strategy's."
    return Table("worst-case", caption, ["Strategy", "Entropy", "Power"], rows)


def _by_player_and_target(
    campaigns: Campaigns, name: str, caption: str, entry: Callable[[list[CampaignRow]], Entry]
) -> Table:
    targets = finished_targets(campaigns)
    rows = []
    for player in campaigns.manifest.players:
        cells = (campaigns.trials(target, player) for target in targets)
        rows.append([player, *(entry(trials) if trials else None for trials in cells)])
    return Table(
        name, caption, ["Strategy", *(label_of(campaigns, target) for target in targets)], rows
    )


def found_table(campaigns: Campaigns) -> Table:
    def found(trials: list[CampaignRow]) -> Entry:
        return f"{sum(bool(row.bugs) for row in trials)} of {len(trials)}"

    return _by_player_and_target(campaigns, "bugs-found", "Campaigns that found a bug.", found)


def wait_table(campaigns: Campaigns) -> Table:
    def wait(trials: list[CampaignRow]) -> Entry:
        return point_median(messages_to_bug(trials))

    caption = "Messages to the first bug, as a Kaplan-Meier median."
    return _by_player_and_target(campaigns, "messages-to-bug", caption, wait)


def bug_table(campaigns: Campaigns) -> Table:
    rows: list[list[Entry]] = []
    for target in finished_targets(campaigns):
        is_program = campaigns.manifest.games[target[0]].program
        name = (label_of(campaigns, target), None) if is_program else target
        for player in campaigns.manifest.players:
            if trials := campaigns.trials(target, player):
                bugs = [bug for row in trials for bug in row.bugs]
                planted = [bug for bug in bugs if bug.kind is FindingKind.PLANTED_BUG]
                others = {(bug.kind, bug.message) for bug in bugs if bug not in planted}
                payoffs = [_payoff(campaigns, target, player, kind) for kind in Payoff]
                wait = median(messages_to_bug(trials))
                rows.append([*name, player, *payoffs, len(trials), len(planted), len(others), wait])
    columns = [
        _subject(campaigns),
        "Depth",
        "Strategy",
        "Entropy",
        "Power",
        "Combined",
        "Campaigns",
    ]
    columns += ["Found the planted bug", "Other bugs", "Messages to the first bug"]
    caption = "Payoffs beside bugs. The wait is a Kaplan-Meier median, with its 95% interval."
    return Table("payoffs-and-bugs", caption, columns, rows)


def distinct_bug_table(campaigns: Campaigns) -> Table:
    rows = []
    for bug in campaigns.distinct_bugs:
        finders = {key.player for key in bug.campaigns}
        names = ", ".join(player for player in campaigns.manifest.players if player in finders)
        rows.append([bug.game, bug.kind.value, bug.message, names, bug.finding])
    columns = [_subject(campaigns), "Kind", "Message", "Found by", "A finding to replay"]
    return Table("bugs", "Each distinct bug.", columns, rows)


def agreement_table(campaigns: Campaigns) -> Table:
    correlations = zip(*(agreement(campaigns, kind) for kind in Payoff), strict=True)
    rows: list[list[Entry]] = [
        [label_of(campaigns, target), *row]
        for target, row in zip(finished_targets(campaigns), correlations, strict=True)
    ]
    caption = (
        "Spearman's correlation, over the pure strategies, of payoff with finding a bug early. "
        "1 is full agreement. It is missing where all tie. Among six strategies, chance alone "
        "gives over 0.8 about 3% of the time."
    )
    return Table("payoffs-predict-bugs", caption, ["Target", "Entropy", "Power", "Combined"], rows)
