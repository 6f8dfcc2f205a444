"""Finds and loads a config, and says on which line it is wrong."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from gamefuzz.config.experiment import Experiment
from gamefuzz.config.fields import KeyProblem, Section
from gamefuzz.config.mapping import mapping_document
from gamefuzz.config.model import Config
from gamefuzz.config.names import look_up
from gamefuzz.config.resolve import resolve
from gamefuzz.documents import Document, read_document
from gamefuzz.errors import InputError
from gamefuzz.paths import shipped

_SHOWN_PROBLEMS = 10
_Section = TypeVar("_Section", bound=Section)


def shipped_configs() -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in shipped("configs").glob("*.yaml")))


def find_config(config: str | os.PathLike[str]) -> Path:
    """Returns the file at this path, or else the shipped config of that name."""
    path = Path(config)
    if path.exists() and not path.is_dir():
        return path
    if len(path.parts) == 1 or path.parent == Path("configs"):
        try:
            return look_up("shipped config", path.name.removesuffix(".yaml"), shipped_configs())
        except InputError as error:
            raise InputError(f"there is no config file {path}, and it is an {error}") from None
    raise InputError(
        f"there is no config file {path}; give a YAML file or one of {', '.join(shipped_configs())}"
    )


def load_experiment(config: str | os.PathLike[str] | Mapping[str, Any]) -> Experiment:
    """Reads a config, given its path, a shipped name or a dict of its keys.

    A fault raises InputError, which names the key, and for a file its line.
    """
    if isinstance(config, Mapping):
        document = mapping_document(config)
        return replace(resolve(validated(Config, document), document), file=None)
    document = read_document(find_config(config))
    return resolve(validated(Config, document), document)


def validated(model: type[_Section], document: Document) -> _Section:
    """Checks any YAML file that people type against its model."""
    try:
        return model.model_validate(document.data)
    except ValidationError as error:
        problems = (_describe(document, problem) for problem in error.errors()[:100])
        raise InputError("\n".join(list(dict.fromkeys(problems))[:_SHOWN_PROBLEMS])) from None


def _describe(document: Document, problem: ErrorDetails) -> str:
    place = problem["loc"]
    if problem["type"] == "missing":
        return document.problem(place[:-1], f"needs the key `{place[-1]}`")
    if problem["type"] == "dict_type":
        return document.problem(place, "expected `key: value` pairs")
    cause = problem.get("ctx", {}).get("error", problem["msg"])
    return document.problem(place, str(cause), cause.key if isinstance(cause, KeyProblem) else None)
