"""Indexes the top-level declarations of rlc's typed dump."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from gamefuzz.targets.rulebook.dump import Dump, Operation
from gamefuzz.targets.rulebook.types import ClassType, Type, TypeReader

STANDARD_LIBRARY = "stdlib"
"""The name under which a build sees rlc's library, so that no message holds a machine's path."""
GAME_VARIABLE, ARGUMENT_PREFIX = "the_game", "arg_"
"""A driver's own variables. All else that it declares starts with gf_."""
REMEMBERED = 1024
"""How many searches of a function are cached. Nested subactions repeat each thousands of times."""


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    is_context: bool
    """A `ctx` parameter, which the enclosing action supplies and no player picks."""


class Declarations:
    def __init__(self, dump: Dump, main_file: str) -> None:
        self.dump = dump
        self.types = TypeReader(dump.aliases)
        self._main_file = main_file
        self.by_value = {value: item for item in dump.declarations for value in item.results}
        self._classes = {item.name: item for item in self.of_kind("class_decl")}
        self.enums = {
            enum.name: tuple(f.name for f in enum.walk() if f.kind == "enum_field_declaration")
            for enum in self.of_kind("enum_declaration_op")
        }

    @cached_property
    def _driver_variables(self) -> set[str]:
        statements = (each for f in self.of_kind("action_fun") for each in statements_of(f))
        parameters = (parameter for each in statements for parameter in self.parameters(each, 0))
        return {GAME_VARIABLE, *(ARGUMENT_PREFIX + parameter.name for parameter in parameters)}

    def of_kind(self, kind: str) -> list[Operation]:
        return [item for item in self.dump.declarations if item.kind == kind]

    def is_in_main_file(self, declaration: Operation) -> bool:
        return self.dump.location(declaration).file == self._main_file

    def can_name(self, declaration: Operation) -> bool:
        """False if a function or constant is private to another file, or a driver hides it."""
        if declaration.name in self._driver_variables:
            return False
        return not declaration.name.startswith("_") or self.is_in_main_file(declaration)

    def is_library(self, declaration: Operation) -> bool:
        """Whether it is declared in rlc's standard library."""
        return self.dump.location(declaration).file.startswith(f"{STANDARD_LIBRARY}/")

    def is_standard(self, class_type: ClassType) -> bool:
        declaration = self._classes.get(class_type.name)
        return declaration is not None and self.is_library(declaration)

    def vector_element(self, class_type: ClassType) -> Type | None:
        """The type of the elements, if the class is the library's Vector or BoundedVector."""
        is_vector = class_type.name in ("Vector", "BoundedVector") and self.is_standard(class_type)
        element = class_type.arguments[0] if is_vector else None
        return None if isinstance(element, int) else element

    def can_name_field(self, owner: ClassType, index: int) -> bool:
        """Whether `owner.name` reaches this field from the game's main file.

        It does not if the field is private to another file, or if an earlier field has the same
        name, as happens to frame variables declared in different blocks.
        """
        names = [name for name, _ in owner.fields]
        declaration = self._classes.get(owner.name)
        is_ours = declaration is not None and self.is_in_main_file(declaration)
        return names.index(names[index]) == index and (is_ours or not names[index].startswith("_"))

    def parameters(self, operation: Operation, region: int) -> list[Parameter]:
        """Of an action statement (region 0) or an action function (region 1)."""
        info = self.dump.expand(operation.find(r"(#fun_info\d*|#rlc\.function_info<.*)"))
        names = re.findall(r'<name = "([^"]*)"', info)
        types = re.split(r"%\w+: ", operation.region(region).header)[1:]
        # A statement is also handed its function's `ctx` values, which come first and have no name.
        names = ["context"] * (len(types) - len(names)) + names
        return [
            Parameter(name, self.types.read(text), text.startswith("!rlc.ctx"))
            for name, text in zip(names, types, strict=False)
        ]

    def result_type(self, function: Operation) -> Type:
        """What a function returns. For an action function, that is its frame."""
        return self.types.read(function.find(r"\) -> (!.*)"))


@lru_cache(maxsize=REMEMBERED)
def statements_of(action_function: Operation) -> tuple[Operation, ...]:
    return tuple(operation for operation in action_function.walk() if operation.kind == "action")


@lru_cache(maxsize=REMEMBERED)
def statements_called_by(action_function: Operation, value: str) -> tuple[Operation, ...]:
    """The statements behind one of an action function's results.

    Its results are its constructor, `is_done`, and then one function for each distinct name of
    an action statement, in order of first use.
    """
    statements = statements_of(action_function)
    names = list(dict.fromkeys(statement.name for statement in statements))
    by_value = dict(zip(action_function.results[2:], names, strict=False))
    return tuple(statement for statement in statements if statement.name == by_value.get(value))


def resume_point(statement: Operation) -> int:
    return int(statement.find(r"resumption_point = (\d{1,9}) "))
