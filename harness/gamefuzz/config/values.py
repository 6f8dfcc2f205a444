"""Reads numbers, durations and sizes as people type them, and refuses an ambiguous one."""

import math
import re
from decimal import Decimal

from gamefuzz.errors import InputError, quoted

_NUMBER = r"(?:[0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]{1,3})?"
_QUANTITY = re.compile(rf"({_NUMBER})\s*([a-z]*)\s*")
_LONGEST = 64

_SECONDS = {
    **dict.fromkeys(("ms", "msec", "millisecond", "milliseconds"), Decimal("0.001")),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), Decimal(1)),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), Decimal(60)),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), Decimal(3600)),
    **dict.fromkeys(("d", "day", "days"), Decimal(86400)),
}
_MEGABYTES = {**dict.fromkeys(("", "m", "mb", "mib"), 1), **dict.fromkeys(("g", "gb", "gib"), 1024)}
_SWITCH = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}

MAX_DAYS = 365
MEMORY_RANGE_MB = (64, 1024 * 1024)


def _tidy(text: str) -> str:
    """Returns a number's text in lower case, without padding or a plus sign."""
    tidy = text.strip().lower().removeprefix("+")
    if len(tidy) > _LONGEST:
        raise InputError(f"{quoted(text)} is too long to be a number")
    if re.match(r"0[0-9_]", tidy) and ":" not in tidy:
        raise InputError(
            f"{quoted(text)} is ambiguous, because YAML reads a leading zero as octal; "
            "write it without the zero"
        )
    return tidy


def parse_integer(text: str, low: int, high: int) -> int:
    """Reads `1000`, `1_000`, `1e3`, `1000.0` or `0x3e8`."""
    tidy = _tidy(text)
    if re.fullmatch(r"[1-9][0-9]{0,2}([.,][0-9]{3})+", tidy):
        digits = re.sub(r"[.,]", "", tidy)
        raise InputError(f"{quoted(text)} is ambiguous; write plain digits, such as {digits}")
    if re.fullmatch(r"0x[0-9a-f]+", tidy):
        value = Decimal(int(tidy, 16))
    elif re.fullmatch(rf"-?{_NUMBER}", tidy) and Decimal(tidy) == int(Decimal(tidy)):
        value = Decimal(tidy)
    else:
        raise InputError(f"{quoted(text)} is not a whole number")
    if value < low:
        raise InputError(f"must be at least {low}, not {tidy}")
    if value > high:
        raise InputError(f"must be at most {high:,}, not {tidy}")
    return int(value)


def parse_weight(text: str) -> float:
    """Reads a number that is not negative, with a decimal point or a decimal comma."""
    tidy = _tidy(text)
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", tidy):
        raise InputError(f"{quoted(text)} is ambiguous; write it without the comma")
    tidy = tidy.replace(",", ".")
    if not re.fullmatch(_NUMBER, tidy) or math.isinf(weight := float(Decimal(tidy))):
        raise InputError(
            f"{quoted(text)} is not a weight; write a number of 0 or more, such as 0.1"
        )
    return weight


def parse_switch(text: str) -> bool:
    """Reads `true` or `false`, `on` or `off`, or `yes` or `no`, in any case."""
    word = text.strip().lower()
    if word not in _SWITCH:
        raise InputError(f"{quoted(text)} is neither true nor false")
    return _SWITCH[word]


def _quantities(tidy: str) -> list[tuple[Decimal, str]]:
    """Returns each number with its unit, or nothing if any of the text is something else."""
    found, position = [], 0
    while match := _QUANTITY.match(tidy, position):
        found.append((Decimal(match[1]), match[2]))
        position = match.end()
    return found if position == len(tidy) else []


def parse_duration(text: str) -> float:
    """Reads `150`, `150 s`, `2.5m`, `2m30s` or `500ms` as seconds."""
    tidy = _tidy(text)
    if ":" in tidy:
        raise InputError(f"{quoted(text)} is ambiguous; give units, such as 2m30s or 2h30m")
    parts = _quantities(tidy)
    if len(parts) == 1 and not parts[0][1]:
        parts = [(parts[0][0], "s")]
    scales = [_SECONDS[unit] for _, unit in parts if unit in _SECONDS]
    if not parts or len(scales) < len(parts) or scales != sorted(set(scales), reverse=True):
        raise InputError(
            f"{quoted(text)} is not a duration; write one such as 150s, 2.5m, 2m30s or 500ms"
        )
    seconds = sum(number * _SECONDS[unit] for number, unit in parts)
    if not _SECONDS["ms"] <= seconds <= MAX_DAYS * _SECONDS["d"]:
        raise InputError(f"a duration must be from 1 ms to {MAX_DAYS} days, not {quoted(text)}")
    return float(seconds)


def parse_megabytes(text: str) -> int:
    """Reads `2048`, `512 MB` or `2G`. A gigabyte is 1024 of them, as it is for memory."""
    parts = _quantities(_tidy(text))
    if len(parts) != 1 or parts[0][1] not in _MEGABYTES:
        raise InputError(f"{quoted(text)} is not a size; write one such as 512MB or 2GB")
    megabytes = parts[0][0] * _MEGABYTES[parts[0][1]]
    low, high = MEMORY_RANGE_MB
    if not low <= megabytes <= high:
        raise InputError(f"must be from {low} MB to {high // 1024} GB, not {quoted(text)}")
    return round(megabytes)
