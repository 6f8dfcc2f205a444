"""Generates what a side needs of an RL game: RL that tries its moves, and a C table of them."""

from collections.abc import Collection, Iterator

from gamefuzz.targets.differential.mapping import GAME, Hole, Mapping, Rule
from gamefuzz.targets.program import c_string
from gamefuzz.targets.rulebook import expressions as ex
from gamefuzz.targets.rulebook import shapes
from gamefuzz.targets.rulebook.driver import Emitter, declarations
from gamefuzz.targets.rulebook.model import GameModel, Statement
from gamefuzz.targets.rulebook.pickers import indented
from gamefuzz.variants import VARIANTS

_RETURNS = "returns"
"""A function of this name in a mapping takes the place of the game's `score`."""

_PRELUDE = """\
ext fun gf_legal() -> Bool
ext fun gf_put(Int value)
ext fun gf_put(StringLiteral text)
ext fun gf_put_argument(Int position)

cls GfFrame:
    OwningPtr<{type}> game

fun gf_drop(GfFrame gf_frame):
    __builtin_destroy_do_not_use(gf_frame.game[0])
    __builtin_free_do_not_use(gf_frame.game)

fun gf_resume_point(GfFrame gf_frame) -> Int:
    return gf_frame.game[0].resume_index
"""
_GAME = "gf_frame.game[0]"
_STEP_END, _HOLE = "\n", "\1"

Line = tuple[str, int | None]
"""A line of RL, and the line of the mapping that it stands for."""


def side_source(model: GameModel, mapping: Mapping | None) -> list[Line]:
    """Returns RL to append to the game's main file. cpp/rulebook_side.cc calls it."""
    emitter = Emitter(model, VARIANTS["rlc-turbo"])
    game_type = emitter.helpers.spelled(model.state.type)
    rules = mapping.rules if mapping else {}
    body = [*_start(model, game_type), *_hooks(model, mapping)]
    for statement in model.statements:
        body += _try(emitter, statement, f"{game_type} {model.state}", statement.name in rules)
    body.append("fun gf_try(GfFrame gf_frame, Int gf_statement):")
    for each in model.statements:
        body += [f"    if gf_statement == {each.number}:", f"        gf_try_{each.number}({_GAME})"]
    mapped: list[Line] = [(text, line) for line, text in mapping.code.items()] if mapping else []
    for statement in {each.name: each for each in model.statements}.values():
        if rule := rules.get(statement.name):
            lines = _rewriting(emitter, statement, rule, game_type)
            mapped += [(text, rule.line) for text in lines]
    body += [line for helper in emitter.helpers.source() for line in helper]
    prelude = _PRELUDE.format(type=game_type).split("\n")
    return [*((text, None) for text in (*declarations("\n".join(body)), *prelude, *body)), *mapped]


def _start(model: GameModel, game_type: str) -> Iterator[str]:
    yield "fun gf_start(GfFrame gf_frame):"
    if not model.start.endswith("()"):
        yield from (f"    if !(can {model.start}):", "        gf_cannot_start()")
    yield f"    gf_frame.game = __builtin_malloc_do_not_use<{game_type}>(1)"
    yield f"    __builtin_construct_do_not_use({_GAME})"
    yield f"    {_GAME} = {model.start}"


def _hooks(model: GameModel, mapping: Mapping | None) -> Iterator[str]:
    hooks = model.checkable.hooks
    if hooks.of("get_num_players"):
        yield from ("fun gf_players(GfFrame gf_frame) -> Int:", "    return get_num_players()")
    if hooks.of("get_current_player"):
        yield "fun gf_player(GfFrame gf_frame) -> Int:"
        yield f"    return get_current_player({_GAME})"
    is_mapped = mapping is not None and _RETURNS in mapping.functions
    if is_mapped or hooks.of("score"):
        yield "fun gf_return(GfFrame gf_frame, Int gf_player) -> Float:"
        yield f"    return float({_RETURNS if is_mapped else 'score'}({_GAME}, gf_player))"


def _try(emitter: Emitter, statement: Statement, parameter: str, is_mapped: bool) -> list[str]:
    """Picks arguments. If they are legal, it then either plays the move or rewrites it."""
    game = parameter.rpartition(" ")[2]
    values = [str(argument) for argument, _ in statement.arguments]
    call = f"{game}.{statement.name}({', '.join(values)})"
    body = []
    if statement.inner_availability != ex.TRUE:
        body += [f"if !({emitter.helpers.source_of(statement.inner_availability)}):", "    return"]
    body += emitter.picks(statement)
    body += [f"if gf_picked() and can {call}:", "    if gf_legal():", f"        {call}"]
    if is_mapped:
        body += ["    else:", f"        gf_map_{statement.name}({', '.join([game, *values])})"]
    return [f"fun gf_try_{statement.number}({parameter}):", *indented(body)]


def _rewriting(emitter: Emitter, statement: Statement, rule: Rule, game_type: str) -> Iterator[str]:
    types = (emitter.helpers.spelled(argument.type) for argument, _ in statement.arguments)
    parameters = map(" ".join, zip((game_type, *types), (GAME, *rule.arguments), strict=True))
    yield f"fun gf_map_{statement.name}({', '.join(parameters)}):"
    for hole in (piece for step in rule.steps for piece in step if isinstance(piece, Hole)):
        if hole.code in rule.arguments:
            yield f"    gf_put_argument({rule.arguments.index(hole.code)})"
        else:
            yield f"    gf_put({hole.code})"
    yield "    return"


def table_source(model: GameModel, mapping: Mapping | None) -> str:
    """Returns the C that cpp/rulebook_table.h declares."""
    rows = []
    for statement in model.statements:
        fields = [(argument.name, shape) for argument, shape in statement.arguments]
        rule = mapping.rules.get(statement.name) if mapping else None
        rows.append(
            f"{{{c_string(statement.name)}, {statement.resume_point}, "
            f"{_node('STRUCT', '', parts=fields)}, {c_string(_template(rule)) if rule else 0}}},\n"
        )
    return (
        '#include "rulebook_table.h"\n'
        f"const struct Statement gf_statements[] = {{\n{''.join(rows)}}};\n"
        f"const int gf_statement_count = {len(rows)};\n"
    )


def _template(rule: Rule) -> str:
    steps = ((_HOLE if isinstance(each, Hole) else each for each in step) for step in rule.steps)
    return _STEP_END.join(map("".join, steps))


def _shape(label: str, shape: shapes.Shape) -> str:
    match shape:
        case shapes.Integer():
            return _node("INTEGER", label, shape.low, shape.high, shape.names)
        case shapes.Real():
            return _node("REAL", label)
        case shapes.Text():
            return _node("TEXT", label)
        case shapes.Struct():
            return _node("STRUCT", label, parts=shape.fields)
        case shapes.Array():
            length = shape.type.length
            return _node("ARRAY", label, length, length, parts=[("", shape.element)])
        case shapes.Vector():
            return _node("VECTOR", label, 0, shape.longest, parts=[("", shape.element)])
    return _node("ALTERNATIVE", label, parts=[(str(each.type), each) for each in shape.options])


def _node(
    kind: str,
    label: str,
    low: int = 0,
    high: int = 0,
    names: Collection[str] = (),
    parts: Collection[tuple[str, shapes.Shape]] = (),
) -> str:
    def array(type_: str, items: list[str]) -> str:
        return f"({type_}[]){{{', '.join(items)}}}" if items else "0"

    bounds = (f"(int64_t){bound % 2**64}u" for bound in (low, high))
    named = array("const char *const", list(map(c_string, names)))
    inner = array("const struct Shape", [_shape(*part) for part in parts])
    return (
        f"{{KIND_{kind}, {c_string(label)}, {', '.join(bounds)}, {named}, {inner}, {len(parts)}}}"
    )
