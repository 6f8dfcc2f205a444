"""Reads a config that is given as a Python dict, by the same rules as one in a file."""

import numbers
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import yaml

from gamefuzz.documents import MAX_NESTING, Document, Place, parse_document
from gamefuzz.errors import InputError

_PATH = Path("experiment")
"""Stands for the file: it gives the default name, and paths start from the current folder."""


def _without_line(message: str) -> str:
    return re.sub(rf"^{_PATH}:\d+|, first given on line \d+", "", message).removeprefix(": ")


class _DictDocument(Document):
    def problem(self, place: Place, cause: str, at_key: str | None = None) -> str:
        return f"config: {_without_line(super().problem(place, cause, at_key))}"


def _plain(value: object, keys: tuple[str, ...]) -> object:
    """Returns the value as the text, lists and dicts that a YAML file would hold."""
    if len(keys) > MAX_NESTING:
        raise InputError(f"config: nested more than {MAX_NESTING} levels deep")
    if value is None:
        return None
    if getattr(value, "ndim", None) == 0 and hasattr(value, "item"):  # One of NumPy's scalars.
        value = value.item()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str | numbers.Real):
        return str(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(it, (*keys, str(key))) for key, it in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        # A set has no order, and that of a config decides the order of a report.
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        return [_plain(item, (*keys, "")) for item in items]
    raise InputError(
        f"config: {'.'.join(filter(None, keys))}: expected text, a number, a path, a list or a "
        f"dict, not {type(value).__name__}"
    )


def mapping_document(config: Mapping[str, Any]) -> Document:
    """Returns a document whose errors name keys and no line."""
    text = yaml.safe_dump(_plain(config, ()), sort_keys=False)
    try:
        return _DictDocument(**vars(parse_document(_PATH, text)))
    except InputError as error:
        raise InputError(f"config: {_without_line(str(error))}") from None
