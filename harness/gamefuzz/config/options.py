"""Reads the options that a config gives its engines, by each engine's own table of them."""

import os
from pathlib import Path
from typing import Any

from gamefuzz import plugins
from gamefuzz.config.fields import single_value
from gamefuzz.config.locating import at, locate
from gamefuzz.config.model import OptionsSection
from gamefuzz.config.names import look_up
from gamefuzz.config.values import parse_integer, parse_switch
from gamefuzz.documents import Document, Place
from gamefuzz.engines import Engine, Option
from gamefuzz.errors import InputError
from gamefuzz.model.variants import EngineOptions, OptionValue
from gamefuzz.runtime.user_parts import read_file


def read_options(section: OptionsSection, document: Document, place: Place) -> EngineOptions:
    """Refuses an option that its engine does not have, since the engine itself may only warn."""
    options: dict[str, dict[str, OptionValue]] = {}
    for name, written in section.written_options.items():
        if not isinstance(written, dict | None):
            raise document.error((*place, name), "expected `key: value` pairs")
        engine, values = plugins.engines().parts[name], options.setdefault(name, {})
        for key, text in (written or {}).items():
            with at(document, *place, name, key):
                if (known := _name(engine, key)) in values:
                    raise InputError(f"{known} is given twice; keep one")
                values[known] = _value(engine.options[known], text, document)
    return options


def _name(engine: Engine, key: str) -> str:
    """Looks up an option, which may be written with its dash. A single letter keeps its case."""
    bare = key.strip().lstrip("-")
    if (exact := engine.aliases.get(bare, bare)) in engine.options:
        return exact
    names = {name: name for name in engine.options if len(name) > 1}
    if not names:
        raise InputError(f"{engine.name} takes no such option")
    try:
        return look_up(f"{engine.name} option", bare, names)
    except InputError as error:
        hint = " (write it as `name: value`)" if {":", "="} & set(key) else ""
        raise InputError(f"{error}{hint}") from None


def _value(option: Option, text: object, document: Document) -> OptionValue:
    if option.refusal:
        raise InputError(f"cannot be set, because {option.refusal}")
    word = single_value(text).strip()
    if option.kind is Path:
        return read_file(locate(word, document, "file", os.path.isfile))
    if option.kind is bool:
        return int(word) if word in ("0", "1") else int(parse_switch(word))
    if option.kind is int:
        return parse_integer(word, option.low, option.high)
    if not word.isprintable():
        raise InputError("takes one line of text")
    return look_up("value", word, {it: it for it in option.choices}) if option.choices else word


def options_schema(engine: Engine) -> dict[str, Any]:
    """The JSON Schema of what a config may set under the engine's name."""

    def schema(option: Option) -> dict[str, Any]:
        if option.kind is bool:
            return {"enum": [0, 1, False, True]}
        if option.kind is int:
            return {"type": ["integer", "string"], "minimum": option.low, "maximum": option.high}
        return {"enum": list(option.choices)} if option.choices else {"type": ["string", "integer"]}

    allowed = {name: schema(it) for name, it in engine.options.items() if not it.refusal}
    allowed |= {alias: allowed[name] for alias, name in engine.aliases.items()}
    return {
        "description": f"Options of {engine.name}.",
        "type": ["object", "null"],
        "properties": allowed,
        "additionalProperties": False,
    }
