"""Keeps the `repr` of a result to a few lines, since a notebook prints it whole."""

import dataclasses
import textwrap
from collections.abc import Sized
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound=type)
_LONGEST_VALUE = 70
_LINE_LENGTH = 100


def _brief_value(value: object) -> str:
    if isinstance(value, str | bytes):
        return repr(value[:_LONGEST_VALUE]) + "..." * (len(value) > _LONGEST_VALUE)
    text = repr(value)
    if len(text) <= _LONGEST_VALUE and "\n" not in text:
        return text
    if isinstance(value, Sized):
        return f"<{type(value).__name__} of {len(value):,}>"
    if type(value).__repr__ is _brief_repr:
        return f"<{type(value).__name__}>"
    text = " ".join(text.split())
    return f"{text[: _LONGEST_VALUE // 2]}...{text[-_LONGEST_VALUE // 2 :]}"


def _brief_repr(self: Any) -> str:
    if dataclasses.is_dataclass(self):
        names = [field.name for field in dataclasses.fields(self) if field.repr]
    else:
        names = list(type(self).model_fields)
    fields = ", ".join(f"{name}={_brief_value(getattr(self, name))}" for name in names)
    return textwrap.fill(
        f"{type(self).__name__}({fields})",
        _LINE_LENGTH,
        subsequent_indent="    ",
        break_on_hyphens=False,
    )


def brief(cls: _Class) -> _Class:
    """Gives a dataclass or a pydantic model a `repr` that names each field and cuts long values."""
    cls.__repr__ = _brief_repr  # type: ignore[method-assign, assignment]
    return cls
