"""Draws the two figures of Becker et al., with a panel for each target."""

from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np
from matplotlib.axes import Axes

from gamefuzz.analysis.becker import Payoff, running_payoff
from gamefuzz.analysis.becker.games import TWO_PHASE, finished_targets, label_of, mix_name
from gamefuzz.model.strategies import STRATEGIES
from gamefuzz.report.figures import (
    GREY,
    TEXT_WIDTH,
    Picture,
    add_legend,
    label_log_axis,
    new_panels,
    picture,
    shortened,
)
from gamefuzz.report.styles import Style
from gamefuzz.storage.campaigns import CampaignRow, Campaigns

_COLUMNS = 3
_POINTS = 300

_Draw = Callable[[Axes, list[Sequence[float]], Style], None]


def _style(player: str, kind: Payoff) -> Style:
    if player in STRATEGIES:
        return Style(STRATEGIES[player].colour, "")
    if player == mix_name(kind):
        return Style("black", "", (4, 1.5))
    return Style(GREY, "", (1, 1) if player == TWO_PHASE else (5, 1.2, 1, 1.2))


def _scores(row: CampaignRow, kind: Payoff) -> Sequence[float]:
    return row.entropy if kind is Payoff.ENTROPY else row.power


def _panels(
    campaigns: Campaigns,
    kind: Payoff,
    draw: _Draw,
    labels: tuple[str, str],
    name: str,
    caption: str,
) -> Picture:
    targets = finished_targets(campaigns)
    other = mix_name(Payoff.POWER if kind is Payoff.ENTROPY else Payoff.ENTROPY)
    players = [player for player in campaigns.manifest.players if player != other]
    columns = min(_COLUMNS, len(targets))
    rows = -(-len(targets) // columns)
    figure, panels = new_panels(rows, columns, TEXT_WIDTH, 0.3 + 1.6 * rows)
    # Games side by side where their depths allow it.
    targets.sort(key=lambda target: campaigns.manifest.games[target[0]].depths.index(target[1]))
    for axes, target in zip(panels, targets, strict=False):
        for player in players:
            if trials := campaigns.trials(target, player):
                draw(axes, [_scores(row, kind) for row in trials], _style(player, kind))
        is_game = campaigns.manifest.games[target[0]].program is None
        rest = f", depth {target[1]}" if is_game else label_of(campaigns, target)[len(target[0]) :]
        axes.set_title(shortened(target[0], 24) + rest)
        axes.set(xlabel=labels[0], ylabel=labels[1])
        if axes.get_xscale() == "log":
            label_log_axis(axes.xaxis)
    for unused in panels[len(targets) :]:
        unused.remove()
    add_legend(figure, [(_style(player, kind).handle(marked=False), player) for player in players])
    return picture(figure, name, caption)


def _over_messages(curve: Callable[[Sequence[float]], Sequence[float]]) -> _Draw:
    """`curve` starts at the second message."""

    def draw(axes: Axes, trials: list[Sequence[float]], style: Style) -> None:
        mean = np.mean([curve(scores) for scores in trials], axis=0)
        shown = np.unique(np.geomspace(2, len(mean) + 1, _POINTS).round().astype(int))
        axes.plot(shown, mean[shown - 2], marker="." if len(shown) == 1 else "", **style.line)
        axes.set_xscale("log")

    return draw


def payoff_figure(campaigns: Campaigns, kind: Payoff) -> Picture:
    caption = (
        f"Figure 1, {kind}: the highest {kind} so far over log2 of the messages sent, as a mean "
        "over campaigns. It falls unless a strategy keeps finding better messages."
    )
    draw, labels = _over_messages(running_payoff), ("messages", f"{kind} payoff")
    return _panels(campaigns, kind, draw, labels, f"payoff-{kind}", caption)


def best_figure(campaigns: Campaigns, kind: Payoff) -> Picture:
    caption = (
        f"The highest {kind} so far: Figure 1 without the division, which all strategies share and "
        "which hides their differences. The axes do not start at zero."
    )
    draw = _over_messages(lambda scores: list(accumulate(scores, max))[1:])
    return _panels(campaigns, kind, draw, ("messages", f"highest {kind}"), f"best-{kind}", caption)


def distribution_figure(campaigns: Campaigns, kind: Payoff) -> Picture:
    def draw(axes: Axes, trials: list[Sequence[float]], style: Style) -> None:
        values, counts = np.unique(np.concatenate(trials), return_counts=True)
        shares = np.append(0, np.cumsum(counts) / counts.sum())
        axes.step(np.append(values[0], values), shares, where="post", **style.line)

    caption = (
        f"Figure 2, {kind}: the cumulative distribution over all messages. A curve further to the "
        "right has higher values. The mixes are campaigns that were played, not averages."
    )
    labels = ("entropy in bits" if kind is Payoff.ENTROPY else "power", "share of messages")
    return _panels(campaigns, kind, draw, labels, f"distribution-{kind}", caption)
