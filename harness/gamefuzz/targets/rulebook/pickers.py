"""Emits the RL functions that pick a value of each shape and reach unnamed fields."""

from collections.abc import Iterator

from gamefuzz.targets.rulebook import expressions as ex
from gamefuzz.targets.rulebook import shapes
from gamefuzz.targets.rulebook.shapes import Shape
from gamefuzz.targets.rulebook.types import (
    BOOL,
    BYTE,
    INT,
    AlternativeType,
    ClassType,
    Type,
    is_nameable,
)


def indented(lines: list[str] | Iterator[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def converted(pick: str, type_: Type) -> str:
    """An Int pick as a value of the type."""
    if type_ == BOOL:
        return f"{pick} == 1"
    return f"byte({pick})" if type_ == BYTE else pick


def limits(shape: shapes.Integer) -> str:
    return f"{ex.number(shape.low)}, {ex.number(shape.high)}"


def pick_whole_domain(shape: shapes.Integer) -> str:
    return "gf_pick_int()" if shape.type == INT else f"gf_pick({limits(shape)})"


class Helpers:
    """Collects the declarations that a driver's moves turn out to need."""

    def __init__(self) -> None:
        self._declarations: dict[object, list[str]] = {}
        self._traits: dict[Type, int] = {}
        self._variables = 0

    def source(self) -> list[list[str]]:
        return list(self._declarations.values())

    def spelled(self, type_: Type | int) -> str:
        """The type as source. RL takes a negative template argument only through a constant."""
        if isinstance(type_, int) and type_ < 0:
            name = f"GF_MINUS_{-type_}"
            self._declarations[name] = [f"const {name} = {type_}"]
            return name
        return str(type_) if isinstance(type_, int) else type_.spelled(self.spelled)

    def source_of(self, expr: ex.Expr) -> str:
        for part in expr.walk():
            if isinstance(part, ex.Member) and not part.by_name:
                self._declarations[part.accessor, part.owner.type] = self._accessor(part)
            elif isinstance(part, ex.Option):
                self._declarations[part.accessor, part.alternative.type] = self._option(part)
        return str(expr)

    def _accessor(self, member: ex.Member) -> list[str]:
        owner, result = self.spelled(member.owner.type), self.spelled(member.type)
        test, value = result, "field"
        if isinstance(member.type, AlternativeType):
            test, value = self._trait_of(member.type)
        return [
            f"# {member.name} is private, or has the name of an earlier field.",
            f"fun {member.accessor}({owner} owner) -> ref {result}:",
            "    let index = 0",
            "    for field of owner:",
            f"        if index == {member.index}:",
            f"            if field is {test}:",
            f"                return {value}",
            "        index = index + 1",
            f"    let unreachable : {result}",
            "    return unreachable",
        ]

    def _trait_of(self, alternative: AlternativeType) -> tuple[str, str]:
        """Given a type, `is` asks what an alternative holds. Only a trait finds the whole."""
        number = self._traits.setdefault(alternative, len(self._traits))
        trait, function = f"GfAlternative{number}", f"gf_alternative_{number}"
        spelled = self.spelled(alternative)
        self._declarations[trait] = [
            f"trait<T> {trait}:",
            f"    fun {function}(T whole) -> ref {spelled}",
            "",
            f"fun {function}({spelled} whole) -> ref {spelled}:",
            "    return whole",
        ]
        return trait, f"{function}(field)"

    def _option(self, part: ex.Option) -> list[str]:
        header = f"fun {part.accessor}({self.spelled(part.alternative.type)} whole)"
        option = self.spelled(part.option)
        if part.is_test:
            return [f"{header} -> Bool:", f"    return whole is {option}"]
        return [
            f"{header} -> ref {option}:",
            f"    if whole is {option}:",
            "        return whole",
            f"    let unreachable : {option}",
            "    return unreachable",
        ]

    def fill(self, place: ex.Expr, shape: Shape) -> Iterator[str]:
        """Statements that give `place`, which is freshly made, any value of the shape."""
        target = self.source_of(place)
        match shape:
            case shapes.Integer():
                field = ".value" if isinstance(place.type, ClassType) else ""
                yield f"{target}{field} = {converted(pick_whole_domain(shape), place.type)}"
            case shapes.Real():
                yield f"{target} = gf_pick_float()"
            case shapes.Text():
                append = f"{target}.append(byte(gf_pick_character()))"
                yield from self._loop(
                    f"gf_pick_length({ex.INT_MAX})", self._variable(INT), [append]
                )
            case shapes.Struct():
                for index, (name, member) in enumerate(shape.fields):
                    by_name = not (name.startswith("_") and is_nameable(member.type))
                    yield from self.fill(
                        ex.Member(member.type, place, index, name, by_name), member
                    )
            case shapes.Array():
                counter = self._variable(INT)
                element = ex.Element(shape.element.type, place, counter)
                body = list(self.fill(element, shape.element))
                yield from self._loop(str(shape.type.length), counter, body)
            case shapes.Vector():
                body = self._made(shape.element, f"{target}.append({{}})")
                yield from self._loop(f"gf_pick_length({shape.longest})", self._variable(INT), body)
            case shapes.Alternative():
                option = self._variable(INT)
                yield f"let {option} = gf_pick(0, {len(shape.options) - 1})"
                for index, each in enumerate(shape.options):
                    yield f"if {option} == {index}:"
                    yield from indented(self._made(each, f"{target} = {{}}"))

    def _variable(self, type_: Type) -> ex.Constant:
        self._variables += 1
        return ex.Constant(type_, f"gf_local_{self._variables}")

    def _made(self, shape: Shape, use: str) -> list[str]:
        value = self._variable(shape.type)
        declaration = f"let {value} : {self.spelled(shape.type)}"
        return [declaration, *self.fill(value, shape), use.format(value)]

    def _loop(self, count: str, counter: ex.Constant, body: list[str]) -> Iterator[str]:
        yield f"let {counter}_end = {count}"
        yield f"let {counter} = 0"
        yield f"while {counter} < {counter}_end:"
        yield from indented([*body, f"{counter} = {counter} + 1"])
