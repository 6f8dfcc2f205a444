"""Finds things by name, whatever its case and separators, and checks new names."""

import re
import unicodedata
from collections.abc import Mapping
from typing import TypeVar

from gamefuzz import plugins
from gamefuzz.documents import fold
from gamefuzz.engines import Engine
from gamefuzz.errors import InputError, did_you_mean, quoted
from gamefuzz.model.games import Game, shipped_games
from gamefuzz.model.profiles import Profile
from gamefuzz.model.sanitizers import Sanitizer
from gamefuzz.model.strategies import STRATEGIES
from gamefuzz.model.variants import Variant

MAX_NAME_LENGTH = 60

_T = TypeVar("_T")


def look_up(kind: str, name: str, known: Mapping[str, _T]) -> _T:
    for candidate, value in known.items():
        if fold(candidate) == fold(name):
            return value
    raise InputError(f"unknown {kind} {quoted(name)}; {did_you_mean(name.lower()[:100], known)}")


def find_variant(name: str) -> Variant:
    known = plugins.variants().parts
    for variant in known.values():
        if fold(name) in map(fold, variant.aliases):
            return variant
    return look_up("variant", name, known)


def find_game(name: str) -> Game:
    """Returns the shipped game of this name."""
    return look_up("game", name, shipped_games())


def find_engine(name: str) -> Engine:
    return look_up("engine", name, plugins.engines().parts)


def find_sanitizer(name: str) -> Sanitizer:
    return look_up("sanitizer", name, {sanitizer.value: sanitizer for sanitizer in Sanitizer})


def find_profile(name: str) -> Profile:
    return look_up("profile", name, {profile.value: profile for profile in Profile})


def find_strategy(name: str) -> str:
    for known in STRATEGIES:
        if fold(name).replace(".", "") == fold(known).replace(".", ""):
            return known
    raise InputError(f"unknown strategy {quoted(name)}; choose from {', '.join(STRATEGIES)}")


def nearest_safe_name(text: str) -> str:
    """Replaces or drops whatever `safe_name` would refuse. The result may be empty."""
    plain = re.sub(r"[^\w.+-]+", "-", unicodedata.normalize("NFC", text))
    return plain.lstrip(".+-")[:MAX_NAME_LENGTH].rstrip(".-")


def safe_name(text: str) -> str:
    """Refuses a name unless it is harmless as a file name, a shell word and a spreadsheet cell."""
    name = unicodedata.normalize("NFC", text.strip())
    nearest = nearest_safe_name(name)
    if not name or name != nearest:
        raise InputError(
            f"{quoted(text)} cannot be a name: use up to {MAX_NAME_LENGTH} letters, digits "
            f"and _ . + -, starting with a letter or digit, such as {nearest or 'my-name'}"
        )
    return name
