"""Reads a YAML file as plain lists, dicts and text, and keeps the line of every key and item.

Scalars stay text. What YAML would make of `010`, `no` or `2:30` never matters, because each
key reads its own value.
"""

import copy
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from gamefuzz.errors import InputError, quoted
from gamefuzz.files import decode_text

MAX_FILE_MB = 1
MAX_VALUES = 100_000
"""The limit applies after every alias is expanded."""
MAX_NESTING = 20

Place = Sequence[str | int]
"""The keys and list positions that lead to a value."""

_TAG = "tag:yaml.org,2002:"
_PLAIN_TAGS = {None, *(_TAG + name for name in ("str", "int", "float", "seq", "map"))}


def fold(name: str) -> str:
    """Drops case and separators, so that `RLC_Full`, `rlc full` and `rlc-full` are equal."""
    return re.sub(r"[\s_\u2010-\u2015-]", "", unicodedata.normalize("NFC", name)).casefold()


@dataclass(frozen=True)
class Document:
    """The data of a YAML file, with the means to say on which line a value stands."""

    path: Path
    data: object
    _root: yaml.Node | None

    def _follow(self, place: Place) -> tuple[int, list[str]]:
        """Returns the line and the keys of a place, without the steps that a shorthand omits."""
        line, keys, node = 0, [], self._root
        for step in place:
            if isinstance(node, yaml.SequenceNode) and step in range(len(node.value)):
                node = node.value[step]
                line = node.start_mark.line
            elif isinstance(node, yaml.MappingNode) and isinstance(step, str):
                for key, value in (it for it in node.value if fold(it[0].value) == fold(step)):
                    line, node = key.start_mark.line, value
                    keys.append(step if step.isprintable() and len(step) < 99 else quoted(step))
        return line + 1, keys

    def problem(self, place: Place, cause: str, at_key: str | None = None) -> str:
        """Returns `file:line: keys: cause`. `at_key` picks the line of a key within the place."""
        line, keys = self._follow(place)
        if at_key is not None:
            line, _ = self._follow((*place, at_key))
        return ": ".join(filter(None, (f"{self.path}:{line}", ".".join(keys), cause)))

    def error(self, place: Place, cause: str) -> InputError:
        return InputError(self.problem(place, cause))


class _Loader(yaml.composer.Composer, yaml.CSafeLoader):
    """PyYAML's loader, with limits on size and nesting, no duplicate keys, and text for scalars."""

    yaml_constructors = {  # noqa: RUF012
        tag: yaml.SafeLoader.yaml_constructors[tag]
        for tag in (_TAG + "null", _TAG + "seq", _TAG + "map")
    }

    def __init__(self, path: Path, text: str) -> None:
        yaml.CSafeLoader.__init__(self, text)
        yaml.composer.Composer.__init__(self)
        self._path, self._values, self._nesting = path, 0, 0
        self._sizes: dict[yaml.Node, int] = {}

    def _error(self, where: Any, cause: str) -> InputError:
        return InputError(f"{self._path}:{where.start_mark.line + 1}: {cause}")

    def document(self) -> Document:
        root: Any = None
        while self.check_node():
            start = self.peek_event()
            node: Any = self.compose_document()
            if node.tag != _TAG + "null":
                if root:
                    raise self._error(start, "a second document starts here; remove this `---`")
                root = node
        return Document(self._path, root and self.construct_document(root), root)

    def compose_node(self, parent: Any, index: Any) -> Any:
        event: Any = self.peek_event()
        before = self._values
        if isinstance(event, yaml.AliasEvent):
            if self.anchors.get(event.anchor) not in self._sizes:
                raise self._error(event, f"*{event.anchor} needs a complete &{event.anchor} above")
            self._values += self._sizes[self.anchors[event.anchor]]
            node = copy.copy(super().compose_node(parent, index))
            node.start_mark = event.start_mark
        elif event.tag not in _PLAIN_TAGS:
            raise self._error(event, f"the tag {quoted(event.tag)} is not supported; remove it")
        elif self._nesting > MAX_NESTING:
            raise self._error(event, f"nested more than {MAX_NESTING} levels deep")
        else:
            self.anchors.pop(event.anchor, None)  # YAML lets an anchor's name be used again.
            self._values, self._nesting = before + 1, self._nesting + 1
            node = super().compose_node(parent, index)
            self._sizes[node], self._nesting = self._values - before, self._nesting - 1
        if self._values > MAX_VALUES:
            cause = f"more than {MAX_VALUES:,} values once aliases are expanded; use fewer aliases"
            raise self._error(event, f"{cause}, or a range in place of a long list")
        return node

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        """Keys that differ only in case or separators are the same key, also in a merge."""
        node = super().compose_mapping_node(anchor)
        own: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.tag == _TAG + "null":
                raise self._error(key, "a key must be a name")
            if earlier := own.get(fold(key.value)):
                first = f"first given on line {earlier[0].start_mark.line + 1}"
                raise self._error(key, f"duplicate key {quoted(key.value)}, {first}; keep one")
            own[fold(key.value)] = key, value
        merge = own.pop("<<", None)
        try:
            self.flatten_mapping(node)
        except yaml.constructor.ConstructorError:
            cause = "`<<` merges a mapping, such as `<<: *defaults`"
            raise self._error(merge and merge[0], cause) from None
        node.value = list((own | {fold(pair[0].value): pair for pair in node.value}).values())
        return node


def _syntax_error(path: Path, text: str, error: yaml.MarkedYAMLError) -> InputError:
    lines = text.splitlines() or [""]
    number = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    line, cause = lines[number], error.problem
    if "\t" in line[: len(line) - len(line.lstrip())]:
        cause = "this line is indented with a tab; use spaces"
    elif "escape" in str(error.problem) or "hexdecimal" in str(error.problem):
        cause = "a backslash within double quotes; use / in paths, or single quotes"
    elif error.context and error.context_mark and error.context_mark.line != number:
        cause = f"{cause}, {error.context} from line {error.context_mark.line + 1}"
    return InputError(f"{path}:{number + 1}: not valid YAML: {cause}, at {quoted(line.strip())}")


def read_text(path: Path, kind: str, most_mb: int) -> str:
    """Returns the text of a file that a person wrote. `kind` is what a refusal calls it."""
    try:
        with path.open("rb") as file:
            content = file.read((most_mb << 20) + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > most_mb << 20:
        raise InputError(
            f"{path} is over {most_mb} MB, the limit for {kind}; is it the right file?"
        )
    return decode_text(content)


def read_document(path: Path) -> Document:
    """Reads a YAML file, or raises an InputError that names the line."""
    return parse_document(path, read_text(path, "a config", MAX_FILE_MB))


def parse_document(path: Path, text: str) -> Document:
    """Parses the text of the YAML file at `path`, or raises an InputError that names the line."""
    # A page that a config was copied from may have indented it with no-break spaces.
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    if unreadable := yaml.reader.Reader.NON_PRINTABLE.search(text):
        line = text.count("\n", 0, unreadable.start()) + 1
        raise InputError(
            f"{path}:{line}: {unreadable[0]!r} is not text; save the file as plain UTF-8"
        )
    try:
        return _Loader(path, text).document()
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(path, text, error) from None
