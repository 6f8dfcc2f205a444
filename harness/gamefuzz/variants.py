"""The built-in variants. Their colour-blind-safe colours are Okabe and Ito's, and Tol's."""

from dataclasses import replace
from functools import partial

from gamefuzz.model.games import Framework
from gamefuzz.model.profiles import Difference
from gamefuzz.model.variants import Bounds, Explorer, Feedback, MoveDecoder, Mutator, Part, Variant

_ANY_RL = frozenset({Difference.PROCESS_TIME, Difference.RULEBOOK_ASAN_RUNTIME})
_ANY_OS = frozenset({Difference.PROCESS_TIME, Difference.OPENSPIEL_ASAN})
# The differences in a driver apply only to the thesis's six.
_READING = {Difference.END_AT_ILLEGAL, Difference.CHUNKED_READER}
_THESIS_RL = _ANY_RL | _READING | {Difference.UNREAD_TAIL, Difference.PICK_BY_NAME}
_THESIS_OS = _ANY_OS | _READING | {Difference.COSTLY_EXEC}

_rl = partial(Variant, framework=Framework.RULEBOOK, switchable=_THESIS_RL)
_os = partial(Variant, framework=Framework.OPENSPIEL, switchable=_THESIS_OS)
_exact = partial(_rl, switchable=_ANY_RL, bounds=Bounds.EXACT, revision=2)

THESIS_VARIANTS = (
    _rl(
        "rlc-full",
        summary="available actions, arguments within deduced bounds",
        colour="#0072B2",
        bounds=Bounds.THESIS,
    ),
    _rl(
        "rlc-no-fsm",
        summary="any action, arguments within deduced bounds",
        colour="#56B4E9",
        aliases=("no-fsm",),
        available_only=False,
        bounds=Bounds.THESIS,
    ),
    _rl(
        "rlc-no-precons",
        summary="available actions, any 64-bit argument",
        colour="#009E73",
        aliases=("no-precons",),
    ),
    _rl(
        "rlc-blackbox",
        summary="any action, any 64-bit argument",
        colour="#CC79A7",
        aliases=("blackbox",),
        available_only=False,
    ),
    _os("os-whitebox", summary="one of the state's legal actions", colour="#D55E00"),
    _os(
        "os-blackbox",
        summary="any 64-bit action",
        colour="#E69F00",
        available_only=False,
        switchable=_THESIS_OS | {Difference.UNCHECKED_ACTIONS},
    ),
)

_NO_RAMP = {"libfuzzer": {"len_control": 0, "max_len": 16384}}

_TURBO = _exact(
    "rlc-turbo",
    summary="legal moves, in whole games that are steered by their own state",
    colour="#000000",
    decoder=MoveDecoder(finish=True, swarm=True),
    mutator=Mutator.MOVES,
    feedback=Feedback.STATE,
    options=_NO_RAMP,
)

_LONG_PATHS = {"libfuzzer": {"len_control": 0, "max_len": 2**17}}

_RLC_EXPLORE = _exact(
    "rlc-explore",
    summary="legal moves, in a search that plays on from copies of new states",
    colour="#EE3377",
    forerunner="rlc-turbo",
    decoder=_TURBO.decoder,
    explorer=Explorer(),
    options=_LONG_PATHS,
)
_OS_EXPLORE = _os(
    "os-explore",
    summary="legal actions, in a search that plays on from copies of new states",
    colour="#CC3311",
    forerunner="os-turbo",
    decoder=MoveDecoder(finish=True),
    explorer=Explorer(),
    options=_LONG_PATHS,
    switchable=_ANY_OS,
)


def _without(feature: str, colour: str) -> Variant:
    summary = f"as rlc-turbo, without its `{feature}` feature"
    return replace(_TURBO, name=f"rlc-turbo-no-{feature}", summary=summary, colour=colour)


_PART_COLOURS = (
    *("#77AADD", "#EE8866", "#44BB99", "#FFAABB", "#AAAA00", "#99DDFF"),
    *("#4477AA", "#228833", "#AA3377", "#997700", "#225555", "#663333"),
)


def _exploring_without(whole: Variant, part: Part) -> Variant:
    return replace(
        whole,
        name=f"{whole.name}-no-{part}",
        summary=f"as {whole.name}, without its `{part}` part",
        colour=_PART_COLOURS[list(Part).index(part) % len(_PART_COLOURS)],
        explorer=Explorer(without=part),
    )


_OTHER_VARIANTS = (
    _exact(
        "rlc-exact",
        summary="legal moves only, wherever they can be solved for or searched",
        colour="#332288",
    ),
    _TURBO,
    _os(
        "os-turbo",
        summary="legal actions, in whole games that are mutated move by move",
        colour="#882255",
        decoder=MoveDecoder(finish=True),
        mutator=Mutator.MOVES,
        options=_NO_RAMP,
        switchable=_ANY_OS,
    ),
    _exact(
        "rlc-random",
        summary="legal moves at random, with no feedback",
        colour="#888888",
        revision=3,
        decoder=MoveDecoder(finish=True, blind=True),
        mutator=Mutator.SEED,
        feedback=Feedback.NONE,
        options=_NO_RAMP,
    ),
    _rl(
        "rlc-stock",
        summary="any action and argument, parsed by rlc's standard library",
        colour="#999933",
        available_only=False,
        stock=True,
        switchable=_ANY_RL,
    ),
    replace(_without("finish", "#44AA99"), decoder=MoveDecoder(swarm=True)),
    replace(_without("swarm", "#117733"), decoder=MoveDecoder(finish=True)),
    replace(_without("state", "#CC6677"), feedback=Feedback.EDGES),
    replace(_without("moves", "#AA4499"), mutator=None),
    _os(
        "os-random",
        summary="legal actions at random, with no feedback",
        colour="#DDCC77",
        decoder=MoveDecoder(finish=True, blind=True),
        mutator=Mutator.SEED,
        feedback=Feedback.NONE,
        options=_NO_RAMP,
        switchable=_ANY_OS,
    ),
    _RLC_EXPLORE,
    _OS_EXPLORE,
    *(_exploring_without(whole, part) for whole in (_RLC_EXPLORE, _OS_EXPLORE) for part in Part),
)

BUILT_IN = THESIS_VARIANTS + _OTHER_VARIANTS
VARIANTS = {variant.name: variant for variant in BUILT_IN}

PLAYERS = {
    Framework.RULEBOOK: replace(VARIANTS["rlc-no-precons"], replays_only=True),
    Framework.OPENSPIEL: VARIANTS["os-whitebox"],
}
"""For playing a list of moves. These deduce nothing, so whatever goes wrong is the game's doing."""

DEFAULT_VARIANTS = {Framework.RULEBOOK: _RLC_EXPLORE, Framework.OPENSPIEL: _OS_EXPLORE}
"""What `gamefuzz fuzz` uses unless told otherwise."""
