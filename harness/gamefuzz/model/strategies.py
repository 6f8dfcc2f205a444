"""Names the six taint-guided strategies of Becker et al., for configs and reports."""

from typing import NamedTuple


class Strategy(NamedTuple):
    summary: str
    colour: str


STRATEGIES = {
    "I.a": Strategy("greedy", "#0072B2"),
    "I.b": Strategy("greedy with memory", "#56B4E9"),
    "II.a": Strategy("probabilistic", "#D55E00"),
    "II.b": Strategy("probabilistic with memory", "#E69F00"),
    "III": Strategy("template", "#009E73"),
    "IV": Strategy("by use", "#CC79A7"),
}
