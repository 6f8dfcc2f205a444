"""Reads a template, the YAML file that names the fields which strategy III may change."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from gamefuzz.config.experiment import GameEntry
from gamefuzz.config.fields import Section, as_list, scalar
from gamefuzz.config.loading import validated
from gamefuzz.config.names import look_up
from gamefuzz.documents import read_document
from gamefuzz.errors import InputError
from gamefuzz.model.games import published_games, shipped_games
from gamefuzz.model.tracing import Mutation
from gamefuzz.paths import shipped

Template = Mapping[str, tuple[Mutation, ...]]
"""The mutations allowed, by a node's path: a move, an argument, a field or a grammar's rule."""


def _mutation(name: str) -> Mutation:
    return look_up("mutation", name, {mutation.value: mutation for mutation in Mutation})


def _fields(value: object) -> object:
    """A list stands for a mapping, and a field by itself allows every mutation."""
    if not value:
        raise ValueError("is empty; name a field, such as `mark.x: [boundary]`")
    fields: dict[object, object] = {}
    for item in value if isinstance(value, list) else [value]:
        if not isinstance(item, str | dict):
            raise ValueError("write each field as `ACTION.ARGUMENT: [MUTATION, ...]`")
        for path, mutations in ({item: None} if isinstance(item, str) else item).items():
            if path in fields:
                raise ValueError(f"names {path} twice; keep one")
            fields[path] = [it.value for it in Mutation] if mutations is None else mutations
    return fields


_Mutations = Annotated[tuple[Annotated[Mutation, scalar(_mutation)], ...], BeforeValidator(as_list)]


class _TemplateFile(Section):
    fields: Annotated[dict[str, _Mutations], BeforeValidator(_fields)]


def template_path(entry: GameEntry) -> Path | None:
    """Returns the template that the config names, or else a shipped game's own."""
    if entry.template:
        return entry.template
    is_shipped = entry.game in (*shipped_games().values(), *published_games().values())
    path = shipped("games/templates") / f"{entry.game.name}.yaml"
    return path if is_shipped and path.is_file() else None


def read_template(path: Path, paths: Collection[str]) -> Template:
    document = read_document(path)
    template = {}
    for name, mutations in validated(_TemplateFile, document).fields.items():
        try:
            field = look_up("field", name, {path: path for path in paths})
        except InputError as error:
            raise document.error(("fields", name), str(error)) from None
        # Two fields may differ only in case, and the one that was typed comes first.
        template[name if name in paths else field] = tuple(dict.fromkeys(mutations))
    return template


def default_template(paths: Collection[str]) -> Template:
    """Allows every mutation on every node but the root."""
    return dict.fromkeys(paths, tuple(Mutation))
