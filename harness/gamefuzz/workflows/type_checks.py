"""Checks the arguments of a public function against its annotations.

A caller who passes the wrong type gets an InputError that names the parameter, before any work.
"""

import functools
import inspect
import numbers
import os
import reprlib
import types
import typing
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from gamefuzz.errors import InputError

_PLAIN: dict[Any, tuple[type, str]] = {
    # The abstract classes take in NumPy's numbers, and any kind of path.
    int: (numbers.Integral, "a whole number"),
    float: (numbers.Real, "a number"),
    str: (str, "a string"),
    Path: (os.PathLike, "a path"),
    os.PathLike: (os.PathLike, "a path"),
    types.NoneType: (types.NoneType, "None"),
}
_UNIONS = (typing.Union, types.UnionType)


def _fits(value: object, hint: Any) -> bool:
    kind, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    if kind is Any:
        return True
    if kind in _UNIONS:
        return any(_fits(value, part) for part in parts)
    if kind is bool:
        return isinstance(value, Hashable) and value in {False, True}
    if kind in _PLAIN:
        return isinstance(value, _PLAIN[kind][0]) and not isinstance(value, bool)
    if not parts:
        return isinstance(value, kind)
    if issubclass(kind, Mapping):
        return isinstance(value, Mapping) and all(
            _fits(key, parts[0]) and _fits(item, parts[1]) for key, item in value.items()
        )
    # Text, a dict and a DataFrame can be iterated too, but never give what was meant.
    is_list = not isinstance(value, str | bytes | Mapping) and getattr(value, "ndim", 1) == 1
    return is_list and isinstance(value, Iterable) and all(_fits(it, parts[0]) for it in value)


def _wanted(hint: Any) -> str:
    kind, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    if kind in _UNIONS:
        return " or ".join(dict.fromkeys(map(_wanted, parts)))
    if kind is bool:
        return "True or False"
    if kind in _PLAIN:
        return _PLAIN[kind][1]
    if not parts:
        return f"an object of type {kind.__name__}"
    if issubclass(kind, Mapping):
        return "a dict" if parts[1] is Any else f"a dict whose values are each {_wanted(parts[1])}"
    return f"a list whose items are each {_wanted(parts[0])}"


def type_checked(function: Callable[..., Any], name: str) -> Callable[..., Any]:
    """Returns the function as `gamefuzz.NAME`, with a check of each argument."""
    signature, hints = inspect.signature(function), typing.get_type_hints(function)

    @functools.wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        bound = signature.bind(*arguments, **keywords)
        for parameter, given in bound.arguments.items():
            value = (
                list(given) if isinstance(given, Iterator) else given
            )  # A check would use it up.
            if not _fits(value, hints[parameter]):
                shown = " ".join(reprlib.repr(given).split())
                raise InputError(
                    f"{name}: `{parameter}` must be {_wanted(hints[parameter])}, "
                    f"not {type(given).__name__} {shown}"
                )
            bound.arguments[parameter] = value
        return function(*bound.args, **bound.kwargs)

    # Pickle finds a function by these, as when it is sent to another process.
    checked.__module__, checked.__name__, checked.__qualname__ = "gamefuzz", name, name
    return checked
