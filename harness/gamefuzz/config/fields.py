"""The kinds of value in a config: how each is read from text, and its JSON Schema."""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, PlainValidator, WithJsonSchema, model_validator

from gamefuzz.config.names import (
    find_engine,
    find_profile,
    find_sanitizer,
    find_variant,
    look_up,
    safe_name,
)
from gamefuzz.config.values import (
    parse_duration,
    parse_integer,
    parse_megabytes,
    parse_switch,
    parse_weight,
)
from gamefuzz.errors import InputError
from gamefuzz.model.goals import Bugs, Until
from gamefuzz.model.profiles import Profile
from gamefuzz.model.sanitizers import Sanitizer

MAX_TRIALS = 1_000_000
MAX_DEPTH = 2**31 - 1

NUMBER_AS_TEXT = {"type": "string", "pattern": r"^\s*\+?[0-9.]"}


class KeyProblem(ValueError):
    """A problem with one key of a mapping, so that the key's own line is shown."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


def single_value(value: object) -> str:
    """Returns a value's text, and refuses a list, a mapping or nothing."""
    if value is None or (isinstance(value, str) and not value.strip()):
        raise InputError("has no value; give one, or remove the key")
    if not isinstance(value, str):
        found = "a list" if isinstance(value, list) else "a mapping"
        raise InputError(f"takes a single value, not {found}")
    return value


def scalar(parse: Callable[[str], object]) -> PlainValidator:
    def validate(value: object) -> object:
        try:
            return parse(single_value(value))
        except InputError as error:
            raise ValueError(str(error)) from None

    return PlainValidator(validate)


def whole(low: int, high: int) -> PlainValidator:
    return scalar(partial(parse_integer, low=low, high=high))


def whole_schema(low: int, high: int) -> WithJsonSchema:
    number = {"type": "integer", "minimum": low, "maximum": high}
    return WithJsonSchema({"anyOf": [number, NUMBER_AS_TEXT]})


def one_of(choices: type[StrEnum]) -> PlainValidator:
    return scalar(lambda text: look_up("value", text, {it.value: it for it in choices}))


def one_of_schema(choices: type[StrEnum]) -> WithJsonSchema:
    return WithJsonSchema({"enum": [it.value for it in choices]})


def as_list(value: object) -> object:
    """One item may stand without its brackets."""
    if value is None or value == []:
        raise ValueError("is empty; give at least one, or remove the key")
    return value if isinstance(value, list) else [value]


_TEXT = WithJsonSchema({"type": "string", "minLength": 1})
_NAME = WithJsonSchema({"type": ["string", "number"], "pattern": r"^[^\s.+=@/-][^\s/]*$"})
_QUANTITY = WithJsonSchema({"anyOf": [{"type": "number", "exclusiveMinimum": 0}, NUMBER_AS_TEXT]})
_WEIGHT = WithJsonSchema({"anyOf": [{"type": "number", "minimum": 0}, NUMBER_AS_TEXT]})

Text = Annotated[str, scalar(str.strip), _TEXT]
Verbatim = Annotated[str, WithJsonSchema({"type": ["string", "number"]})]
Name = Annotated[str, scalar(safe_name), _NAME]
Count = Annotated[int, whole(1, MAX_TRIALS), whole_schema(1, MAX_TRIALS)]
Depth = Annotated[int, whole(1, MAX_DEPTH), whole_schema(1, MAX_DEPTH)]
Seed = Annotated[int, whole(0, 2**64 - 1), whole_schema(0, 2**64 - 1)]
Seconds = Annotated[float, scalar(parse_duration), _QUANTITY]
Megabytes = Annotated[int, scalar(parse_megabytes), _QUANTITY]
Messages = Annotated[int, whole(2, 1_000_000), whole_schema(2, 1_000_000)]
Moves = Annotated[int, whole(1, 100_000), whole_schema(1, 100_000)]
Bytes = Annotated[int, whole(16, 8192), whole_schema(16, 8192)]
Port = Annotated[int, whole(1, 65_535), whole_schema(1, 65_535)]
Weight = Annotated[float, scalar(parse_weight), _WEIGHT]
VariantName = Annotated[str, scalar(lambda name: find_variant(name).name), _TEXT]
EngineName = Annotated[str, scalar(lambda name: find_engine(name).name), _TEXT]
SanitizerName = Annotated[Sanitizer, scalar(find_sanitizer), one_of_schema(Sanitizer)]
ProfileName = Annotated[Profile, scalar(find_profile), one_of_schema(Profile)]
WhichBugs = Annotated[Bugs, one_of(Bugs), one_of_schema(Bugs)]
UntilWhen = Annotated[Until, one_of(Until), one_of_schema(Until)]
Switch = Annotated[bool, scalar(parse_switch), WithJsonSchema({"type": "boolean"})]


class Section(BaseModel):
    """A mapping with fixed keys, which may be spelt in any case and with - for _."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True
    )

    @classmethod
    def expand(cls, value: object) -> object:
        """Turns a shorthand for the section into a mapping."""
        return {} if value is None else value

    @classmethod
    def known_keys(cls) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]

    @model_validator(mode="before")
    @classmethod
    def _spell_keys(cls, value: object) -> dict[str, Any]:
        keys = {key: key for key in cls.known_keys()}
        mapping = cls.expand(value)
        if not isinstance(mapping, dict):
            raise ValueError(f"expected `key: value` pairs, with keys among {', '.join(keys)}")
        spelt = {}
        for key, item in mapping.items():
            try:
                spelt[look_up("key", key, keys)] = item
            except InputError as error:
                hint = " (a colon needs a space after it)" if ":" in key else ""
                raise KeyProblem(key, f"{error}{hint}") from None
        return spelt
