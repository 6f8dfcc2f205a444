"""Finds the files that a config names, and gives an error the line that caused it."""

import os
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gamefuzz.documents import Document
from gamefuzz.errors import InputError, quoted


@contextmanager
def at(document: Document, *place: str | int) -> Iterator[None]:
    """Puts the file and line of this place before the message of an InputError."""
    try:
        yield
    except InputError as error:
        raise document.error(place, str(error)) from None


def locate(text: str, document: Document, kind: str, exists: Callable[[Path], bool]) -> Path:
    """Finds a path relative to the config, also with Windows's slashes or macOS's accents."""
    folder = document.path.absolute().parent
    slashed = text.replace("\\", "/")
    for spelling in (text, *(unicodedata.normalize(form, slashed) for form in ("NFC", "NFD"))):
        # Path.expanduser raises for `~name` when there is no such user.
        path = folder / os.path.expanduser(spelling.replace("\0", "?"))  # noqa: PTH111
        if exists(path):
            return path.resolve() if kind == "folder" else path.parent.resolve() / path.name
    raise InputError(f"there is no {kind} {quoted(text)}; paths are relative to {folder}")
