"""The registries of variants and engines, and all that a plug-in needs to add to them.

A package adds a `Variant` or an `Engine`, or a list of them, by an entry point in the group
`gamefuzz.variants` or `gamefuzz.engines`. The built-in ones are loaded in the same way.
"""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, TypeVar

from gamefuzz.engines import Engine, Launch, Option, Search
from gamefuzz.model.variants import Variant
from gamefuzz.runtime.recipes import adapter_recipe
from gamefuzz.runtime.user_parts import read_code, read_corpus, read_file
from gamefuzz.variants import VARIANTS as BUILT_IN_VARIANTS

__all__ = [
    "BUILT_IN_VARIANTS",
    "Engine",
    "Launch",
    "Option",
    "Search",
    "Variant",
    "adapter_recipe",
    "read_code",
    "read_corpus",
    "read_file",
]

_Part = TypeVar("_Part", Variant, Engine)
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}", re.IGNORECASE | re.ASCII)


@dataclass
class Registry(Generic[_Part]):
    """The parts of one group of entry points."""

    parts: dict[str, _Part] = field(default_factory=dict)
    packages: dict[str, str] = field(default_factory=dict)
    """For each part that is not built in, its package as a requirement, such as `mine==1.0`."""
    failures: list[str] = field(default_factory=list)
    """A message for each plug-in that could not be loaded."""

    def add(self, kind: type[_Part], point: EntryPoint) -> None:
        """Adds all the parts of an entry point, or raises and adds none."""
        loaded = point.load()
        taken = {_plain(name) for name in self.parts}
        taken |= {_plain(name) for it in self.parts.values() for name in getattr(it, "aliases", ())}
        parts = list(loaded) if isinstance(loaded, Iterable) else [loaded]
        for part in parts:
            if not isinstance(part, kind):
                raise TypeError(f"it gives a {type(part).__name__}, and no {kind.__name__}")
            if not _NAME.fullmatch(part.name):
                raise ValueError(f"{part.name!r} is no name; use letters, digits, _ and -")
            if _plain(part.name) in taken:
                raise ValueError(f"the name {part.name} is taken")
            taken.add(_plain(part.name))
        for part in parts:
            self.parts[part.name] = part
            if point.dist:
                self.packages[part.name] = f"{point.dist.name}=={point.dist.version}"


def _plain(name: str) -> str:
    return re.sub("[_-]", "", name).lower()


def _load(kind: type[_Part], group: str, *built_in: str) -> Registry[_Part]:
    registry: Registry[_Part] = Registry()
    for value in built_in:
        registry.add(kind, EntryPoint("built-in", value, group))
    for point in sorted(entry_points(group=group), key=lambda point: point.value):
        try:
            registry.add(kind, point)
        except (Exception, SystemExit) as error:
            package = f" of {point.dist.name}" if point.dist else ""
            cause = f"{type(error).__name__}: {error}"
            registry.failures.append(f"the plug-in {point.name}{package} is left out ({cause})")
            print(f"Warning: {registry.failures[-1]}", file=sys.stderr)
    return registry


@cache
def variants() -> Registry[Variant]:
    """Every variant. A plug-in that fails to load is named on stderr, once, and left out."""
    return _load(Variant, "gamefuzz.variants", "gamefuzz.variants:BUILT_IN")


@cache
def engines() -> Registry[Engine]:
    """Every engine. A plug-in that fails to load is named on stderr, once, and left out."""
    built_in = ("gamefuzz.engines.libfuzzer:LIBFUZZER", "gamefuzz.engines.aflpp:AFLPP")
    return _load(Engine, "gamefuzz.engines", *built_in)
