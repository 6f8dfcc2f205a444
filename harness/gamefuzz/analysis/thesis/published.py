"""Reads the thesis's claims and figures, and finds the series that stand for its variants."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import pandas as pd
import yaml

from gamefuzz.analysis.cells import Grid, Metric, Series

THESIS_CAP_SECONDS = 150.0
THESIS_ENGINE = "libfuzzer"
THESIS_FLAGS = {"len_control": 100, "max_len": 4096}
_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class ThesisGame:
    figures: dict[Metric, str]
    """The numbers of its two figures."""
    deepest: int


THESIS_GAMES = {
    "blackjack": ThesisGame({Metric.SECONDS: "5.1", Metric.EXECS: "5.2"}, 79),
    "tic_tac_toe": ThesisGame({Metric.SECONDS: "5.3", Metric.EXECS: "5.4"}, 46),
    "crazy_eights": ThesisGame({Metric.SECONDS: "5.5", Metric.EXECS: "5.6"}, 29),
}


class ClaimKind(StrEnum):
    """The forms that a claim can take, which claims.yaml explains."""

    BEATS = "beats"
    BEATS_ALWAYS = "beats_always"
    FINDS = "finds"
    FAILS = "fails"


@dataclass(frozen=True)
class Claim:
    section: str
    game: str
    kind: ClaimKind
    variant: str
    rivals: tuple[str, ...]
    depths: range
    metric: Metric


def thesis_claims() -> list[Claim]:
    sections = yaml.safe_load((_FOLDER / "claims.yaml").read_text(encoding="utf-8"))
    return [
        Claim(
            section=number,
            game=claim.get("game") or section["game"],
            kind=ClaimKind(claim["kind"]),
            variant=claim["variant"],
            rivals=tuple(claim.get("rivals", ())),
            depths=range(claim["depths"][0], claim["depths"][1] + 1),
            metric=Metric(claim.get("metric", Metric.SECONDS)),
        )
        for number, section in sections.items()
        for claim in section["claims"]
    ]


def published_points() -> pd.DataFrame:
    """The points of the thesis's figures: plain means, with capped trials at the cap.

    The columns are `game`, `variant`, `depth`, `metric`, `value` and `capped`.
    """
    points = pd.read_csv(_FOLDER / "figures.csv", comment="#")
    return points.assign(metric=points["metric"].str.removeprefix("mean_"))


def thesis_series(grid: Grid, variant: str) -> Series:
    """The series that stands for a variant: under libFuzzer, the entry with its own name.

    Any other label marks an ablation, about which the thesis says nothing.
    """
    entry = grid.manifest.config.variants.get(variant)
    return Series(variant if entry and entry.variant == variant else "", THESIS_ENGINE)
