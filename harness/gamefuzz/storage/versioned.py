"""Reads and writes the JSON files that carry a format version."""

import json
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from gamefuzz.errors import InputError


class Stored(BaseModel):
    """Unknown keys are ignored, so a later release can add some without a new format."""

    model_config = ConfigDict(frozen=True, extra="ignore")


_Model = TypeVar("_Model", bound=Stored)


def encode_model(model: Stored) -> bytes:
    return f"{model.model_dump_json(indent=2)}\n".encode()


def decode_model(model: type[_Model], content: bytes, *, newest: int, name: str) -> _Model:
    """Refuses a newer format before looking at anything else. `name` starts each message."""
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is damaged or is not JSON: {error}") from None
    version = data.get("format") if isinstance(data, dict) else None
    if not isinstance(version, int):
        raise InputError(f"{name} was not written by gamefuzz: it has no format number")
    if version > newest:
        raise InputError(
            f"{name} is in format {version}, and this gamefuzz reads up to format {newest}; "
            "upgrade gamefuzz"
        )
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{name} is damaged or of another kind: {first_problem(error)}") from None


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{place}: {problem['msg']}" if place else problem["msg"]
