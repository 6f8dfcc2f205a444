"""Tells when a trial reached the cap for another reason than a slow search."""

from collections.abc import Container, Iterable

from gamefuzz.execution.supervisor import Observation

_STUCK_RANGE_SECONDS = (0.1, 1.0)
"""A move looks like a hang after a quarter of the cap, within these limits."""
_FULL_SHARE = 0.9


def timeout_remark(seen: Observation, cap: float, max_len: int | None) -> str | None:
    """Returns a `detail` for the trial's row, in the form `cause: evidence`. None if all was well.

    `max_len` is None for a variant whose games go on past the end of their input.
    """
    least, most = _STUCK_RANGE_SECONDS
    if seen.stuck_seconds > min(max(cap / 4, least), most):
        return (
            f"possible hang: one move had run for {seen.stuck_seconds:.2g} s at the cap; "
            "set hang_limit below the cap to keep it as a finding"
        )
    record = seen.record
    if max_len and record.longest_game_bytes >= _FULL_SHARE * max_len:
        return (
            f"max_len may be too short: the longest game, of {record.longest_game:,} moves, took "
            f"{record.longest_game_bytes:,} of the {max_len:,} bytes that an input may have"
        )
    return None


def timeout_lines(rows: Iterable[tuple[str, str, int, str]], deep: Container[str]) -> list[str]:
    """Returns a line for each game, variant and cause.

    A row is a game, variant, depth and remark. `deep` holds the games whose bugs have a depth.
    """
    groups: dict[tuple[str, str, str], list[tuple[int, str]]] = {}
    for game, variant, depth, remark in rows:
        groups.setdefault((game, variant, remark.partition(":")[0]), []).append((depth, remark))
    lines = []
    for (game, variant, _), members in groups.items():
        depths = sorted({depth for depth, _ in members})
        listed = f" at depth{'s' * (len(depths) > 1)} {', '.join(map(str, depths))}"
        where = f"on {game} under {variant}{listed if game in deep else ''}"
        lines.append(f"{len(members)} timed out {where} ({members[0][1]})")
    return lines
