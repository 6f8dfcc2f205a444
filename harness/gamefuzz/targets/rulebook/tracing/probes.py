"""Adds probes to rlc's unoptimised LLVM IR. c/flow.c receives them.

DataFlowSanitizer moves the labels, but its own callbacks tell neither a compared value nor a
backtrace. So each call, comparison and memory operation gets a probe with a site number.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gamefuzz.model.tracing import Use

_NAME = r'(?:"[^"]*"|[\w.$-]+)'
_SCALAR = r"(i8|i32|i64|double)"
_DEFINE = re.compile(rf"define .*?@({_NAME})\((.*)\)")
_DECLARE = re.compile(rf"(?m)^declare .*?@({_NAME})\(")
_LABEL = re.compile(rf"({_NAME}):")
_CALL = re.compile(rf"  (?:\S+ = )?call .*?(?:@({_NAME})|%{_NAME})\(")
_ALLOCA = re.compile(r"  (\S+) = alloca (.*?)(?:, i64 (\d+))?, align")
_LOAD = re.compile(rf"  (\S+) = load {_SCALAR}, ptr ([^\s,]+)")
_STORE = re.compile(rf"  store {_SCALAR} (\S+), ptr ([^\s,]+)")
_COMPARE = re.compile(rf"  \S+ = [if]cmp (?:\w+ )+{_SCALAR} (\S+), ([^\s,]+)")
_ADDRESS = re.compile(r"  (\S+) = getelementptr .*?, ptr ([^\s,]+)(.*)")
_COPY = re.compile(r"  call void @llvm\.mem(?:cpy|move)\S+\(ptr (\S+), ptr (\S+), i64 (\S+),")
_TRUTH = re.compile(r"  (\S+) = zext i1 ")
_LOGIC = re.compile(r"  (\S+) = (?:and|or|xor) i8 (\S+), (\S+)")
_DRIVER = "rl_gf_"
_SCAFFOLDING = re.compile(r"rl_m__\w+_impl(_dispatch_\d+)?__")
"""The pieces into which rlc cuts an action function. They count as the action being played."""
_NOWHERE = -1

_PROBES = {
    "step": "",
    "enter": "i64, i64",
    "leave": "",
    "begin": "i64, i64",
    "end": "",
    "mute": "",
    "unmute": "",
    "value": "i64, i64, i64",
    "compare": "i64, i64, i64",
    "copy": "i64, i64, ptr, i64",
}
_MEMSET = "declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)"
_GIVEN_LABELS = (
    "gf_taint_value",
    "gf_taint_compare",
    "rl_sqrt__double_r_double",
    "rl_is_alphanumeric__int8_t_r_bool",
)


@dataclass(frozen=True)
class Site:
    """A call, comparison or memory operation in the game's code."""

    function: str | None
    """For a call, the function called. None for rlc's scaffolding."""
    use: Use | None = None


@dataclass(frozen=True)
class Instrumented:
    ir: str
    abi_list: str
    """Tells DataFlowSanitizer how to call the functions that it does not instrument."""
    sites: tuple[Site, ...]
    functions: tuple[str, ...]


def instrument(ir: str) -> Instrumented:
    """Adds the probes to the IR of a game with its driver."""
    ir = re.sub(r"(?m)^((?:  |declare ).*@)(malloc|free)\(", r"\1gf_taint_\2(", ir)
    defined = [found[1] for found in map(_DEFINE.match, ir.split("\n")) if found]
    module = _Module(defined, _action_functions(ir))
    lines: list[str] = []
    function = None
    for line in ir.split("\n"):
        if header := _DEFINE.match(line):
            function = _Function(module, header[1], set(re.findall(r"%\w+", header[2])))
        elif line == "}":
            function = None
        lines += function.probed(line) if function and not header else [line]
    lines += [f"declare void @gf_taint_{name}({types})" for name, types in _PROBES.items()]
    lines += [] if "declare void @llvm.memset.p0.i64(" in ir else [_MEMSET]
    probed = "\n".join(lines) + "\n"
    abi_list = "".join(
        f"fun:{name}=uninstrumented\n"
        f"fun:{name}={'custom' if name in _GIVEN_LABELS else 'discard'}\n"
        for name in (declared.strip('"') for declared in _DECLARE.findall(probed))
        if not name.startswith("llvm.")
    )
    return Instrumented(probed, abi_list, tuple(module.sites), tuple(map(_plain, defined)))


def _plain(symbol: str) -> str:
    """Turns a symbol such as `rl_m_take__Deck_int64_t_r_int64_t` into its name, `take`."""
    return re.sub(r"^rl_(?:m_)?(.+?)(?:__.*|_)$", r"\1", symbol.strip('"'))


def _action_functions(ir: str) -> dict[str, str]:
    """Maps each action's function to its precondition. The driver's verdict comes between them."""
    found = {}
    for body in re.findall(rf'(?ms)^define [^\n]*@"?{_DRIVER}try_\d.*?^}}', ir):
        calls = re.findall(rf"call void @({_NAME})\(", body)
        verdict = next(at for at, call in enumerate(calls) if call.startswith(f"{_DRIVER}verdict"))
        found[calls[verdict + 1]] = calls[verdict - 1]
    return found


class _Module:
    def __init__(self, defined: list[str], actions: dict[str, str]) -> None:
        self.numbers = {symbol: number for number, symbol in enumerate(defined)}
        self.actions = actions
        self.sites: list[Site] = []

    def site(self, site: Site) -> int:
        self.sites.append(site)
        return len(self.sites) - 1


def _probe(name: str, *arguments: object) -> str:
    types = _PROBES[name].split(", ") if arguments else []
    listed = ", ".join(f"{type_} {each}" for type_, each in zip(types, arguments, strict=True))
    return f"  call void @gf_taint_{name}({listed})"


@dataclass
class _Function:
    module: _Module
    symbol: str
    variables: set[str]
    """Parameters and locals. Using one is no memory operation; using a field or element is."""
    outcomes: set[str] = field(default_factory=set)
    """Values and locals that hold a comparison's outcome. Testing one is no new comparison."""
    blocks: set[str] = field(default_factory=set)
    widened: int = 0

    @property
    def _is_driver(self) -> bool:
        return self.symbol.lstrip('"').startswith(_DRIVER)

    def probed(self, line: str) -> Iterator[str]:
        if label := _LABEL.match(line):
            self.blocks.add(label[1])
        elif line.startswith("  br ") and self.blocks.intersection(
            re.findall(rf"label %({_NAME})", line)
        ):
            yield _probe("step")
        if alloca := _ALLOCA.match(line):
            yield from (line, self._cleared(*alloca.groups()))
        elif (call := _CALL.match(line)) and (call[1] is None or call[1] in self.module.numbers):
            yield from self._call(line, call[1])
        else:
            yield line
            if not self._is_driver:
                yield from self._data(line)

    def _cleared(self, name: str, type_: str, count: str | None) -> str:
        """Clears a new local, which would keep the label of what was on the stack before it."""
        self.variables.add(name)
        if type_ in ("i8", "i64", "double", "ptr") and count in (None, "1"):
            return f"  store {type_} zeroinitializer, ptr {name}"
        size = f"ptrtoint (ptr getelementptr ({type_}, ptr null, i64 {count or 1}) to i64)"
        return f"  call void @llvm.memset.p0.i64(ptr {name}, i8 0, i64 {size}, i1 false)"

    def _call(self, line: str, callee: str | None) -> list[str]:
        module = self.module
        if self._is_driver and callee not in (*module.actions, *module.actions.values()):
            return [line]
        if callee and module.actions.get(self.symbol) == callee:
            # The driver has only just checked this precondition, and one use is not two.
            self.outcomes.update(re.findall(r"\(ptr (%\w+)", line))
            return [_probe("mute"), line, _probe("unmute")]
        if callee is None or _SCAFFOLDING.search(callee):
            numbers = module.site(Site(None)), _NOWHERE
        else:
            numbers = module.site(Site(_plain(callee))), module.numbers[callee]
        before, after = ("begin", "end") if self._is_driver else ("enter", "leave")
        return [_probe(before, *numbers), line, _probe(after)]

    def _data(self, line: str) -> Iterator[str]:
        if load := _LOAD.match(line):
            name, type_, place = load.groups()
            self._mark(name, place in self.outcomes)
            if name not in self.outcomes:
                yield from self._value(self._site(Use.READ, place), Use.READ, type_, name)
        elif store := _STORE.match(line):
            type_, value, place = store.groups()
            self._mark(place, place in self.variables and value in self.outcomes)
            if value[0] == "%" and place not in self.variables:
                yield from self._value(self._site(Use.WRITTEN), Use.WRITTEN, type_, value)
        elif compare := _COMPARE.match(line):
            type_, *operands = compare.groups()
            if not self._are_outcomes(operands):
                lines: list[str] = []
                left, right = (self._wide(type_, operand, lines) for operand in operands)
                yield from (*lines, _probe("compare", self._site(Use.COMPARED), left, right))
        elif address := _ADDRESS.match(line):
            for type_, index in re.findall(rf"{_SCALAR} (%[\w.]+)", address[3]):
                yield from self._value(self._site(Use.INDEXED), Use.INDEXED, type_, index)
        elif copy := _COPY.match(line):
            to, source, size = copy.groups()
            use, place = (Use.READ, source) if to in self.variables else (Use.WRITTEN, to)
            self._mark(to, False)
            yield _probe("copy", self._site(use, place), use.value, to, size)
        elif truth := _TRUTH.match(line):
            self._mark(truth[1], True)
        elif logic := _LOGIC.match(line):
            self._mark(logic[1], self._are_outcomes([logic[2], logic[3]]))

    def _mark(self, name: str, is_outcome: bool) -> None:
        (self.outcomes.add if is_outcome else self.outcomes.discard)(name)

    def _are_outcomes(self, operands: list[str]) -> bool:
        return all(each in self.outcomes or each[0] != "%" for each in operands)

    def _site(self, use: Use, place: str | None = None) -> int:
        return _NOWHERE if place in self.variables else self.module.site(Site(None, use))

    def _wide(self, type_: str, value: str, lines: list[str]) -> str:
        if type_ == "i64":
            return value
        self.widened += 1
        conversion = "bitcast" if type_ == "double" else "sext"
        lines.append(f"  %gf.{self.widened} = {conversion} {type_} {value} to i64")
        return f"%gf.{self.widened}"

    def _value(self, site: int, use: Use, type_: str, value: str) -> list[str]:
        lines: list[str] = []
        wide = self._wide(type_, value, lines)
        return [*lines, _probe("value", site, use.value, wide)]
