"""Writes an equilibrium in words, and as JSON."""

import json
from collections.abc import Mapping
from dataclasses import asdict

from gamefuzz.analysis.equilibrium import Solution, some_of

JSON_FORMAT = 1


def figure(value: float) -> str:
    """Writes a number to four significant digits."""
    return f"{value + 0.0:.4g}"


def share(probability: float) -> str:
    return "< 0.001" if 0 < probability < 0.0005 else f"{probability:.3f}"


def mix_text(mix: Mapping[str, float]) -> str:
    played = [(name, probability) for name, probability in mix.items() if probability > 0]
    if len(played) == 1:
        return f"always {played[0][0]}"
    return ", ".join(f"{name} {share(probability)}" for name, probability in played)


def findings(solution: Solution) -> list[str]:
    """Returns a sentence each on the value, the gain and their stability."""
    found = solution.equilibrium
    lines = [
        f"Value: {figure(found.value)}, whatever the target.",
        f"Gain: {figure(found.gain)} over the best single strategy, {found.best_single}, "
        f"which is sure of {figure(found.best_single_value)}.",
    ]
    if stability := solution.stability:
        value, guarantee = (
            " to ".join(map(figure, ends)) for ends in (stability.value, stability.guarantee)
        )
        lines.append(
            f"Stability: in 95% of {stability.resamples} resamples of the trials, the value is "
            f"{value}, and this mix is sure of {guarantee}."
        )
    return lines


def remarks(solution: Solution) -> list[str]:
    dropped = [f"Dropped, since nothing was found there: {some_of(solution.dropped)}."]
    return [*(dropped if solution.dropped else []), *solution.notes]


def as_text(solution: Solution) -> str:
    found, stability = solution.equilibrium, solution.stability
    lines = [
        f"Fuzzer: {mix_text(found.fuzzer)}",
        f"Nature: {mix_text(found.nature)}",
        *findings(solution),
    ]
    if stability:
        width = max(map(len, ["strategy", *found.fuzzer]))
        lines += ["", f"{'strategy':{width}}  {'share':>7}  {'95% interval':18}  in the mix"]
        for name, probability in found.fuzzer.items():
            interval = " to ".join(map(share, stability.shares[name]))
            used = f"{stability.used[name]:.0%} of resamples"
            lines.append(f"{name:{width}}  {share(probability):>7}  {interval:18}  {used}")
    return "\n".join([*lines, "", solution.meaning, *remarks(solution)])


def as_json(solution: Solution) -> str:
    content = {
        "format": JSON_FORMAT,
        **asdict(solution.equilibrium),
        "gain": solution.equilibrium.gain,
        "stability": solution.stability and asdict(solution.stability),
        "dropped": solution.dropped,
        "notes": solution.notes,
    }
    return json.dumps(content, indent=2)
