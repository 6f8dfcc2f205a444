"""The small UDP server whose data flow is known, as a program."""

from dataclasses import replace
from pathlib import Path

from gamefuzz.build.recipe import CC, WARNINGS, Recipe
from gamefuzz.model.limits import Limits
from gamefuzz.model.programs import Program
from gamefuzz.targets.programs.preparing import prepare
from gamefuzz.targets.programs.tracer import CallTracer

_FOLDER = Path(__file__).parent
# Each call in the source stays one call, from the function that it is written in.
_FLAGS = ("-O1", "-fno-builtin", "-fno-optimize-sibling-calls", "-U_FORTIFY_SOURCE", "-pthread")


def server_program(builds, *arguments, link=(), **changes):
    command = (CC, *_FLAGS, *WARNINGS, *link, "server.c", "-o", "server")
    files = {"server.c": (_FOLDER / "server.c").read_bytes()}
    binary = builds.make(Recipe("the test server", (command,), ("server",), files)) / "server"
    grammar = _FOLDER / "server.abnf"
    program = Program("server", (str(binary), *arguments), {}, 5060, grammar, "message", ())
    return replace(program, **changes)


def send(builds, program, message, **limits):
    return CallTracer(prepare(builds, program), Limits(**limits)).send(message)
