"""Every game that OpenSpiel registers, in a form that loads."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pyspiel

# The games that have no default form. FOLDER stands for the place of FILES.
SPECS = {
    "add_noise": "add_noise(game=kuhn_poker(),epsilon=0.5,seed=1)",
    "cached_tree": "cached_tree(game=kuhn_poker())",
    "coop_to_1p": "coop_to_1p(game=tiny_hanabi())",
    "efg_game": "efg_game(filename=FOLDER/choice.efg)",
    "misere": "misere(game=tic_tac_toe())",
    "nfg_game": "nfg_game(filename=FOLDER/pennies.nfg)",
    "normal_form_extensive_game": "normal_form_extensive_game(game=kuhn_poker())",
    "repeated_game": "repeated_game(stage_game=matrix_rps(),num_repetitions=10)",
    "repeated_poker": "repeated_poker(max_num_hands=3,reset_stacks=True,rotate_dealer=True,"
    "universal_poker_game_string=universal_poker(betting=nolimit,bettingAbstraction=fcpa,"
    "numPlayers=2,blind=100 50,numRounds=4,firstPlayer=2 1 1 1,numSuits=4,numRanks=13,"
    "numHoleCards=2,numBoardCards=0 3 1 1,stack=2000 2000))",
    "restricted_nash_response": "restricted_nash_response(game=kuhn_poker())",
    "start_at": "start_at(game=tic_tac_toe(),history=4;0)",
    "turn_based_simultaneous_game": "turn_based_simultaneous_game(game=goofspiel())",
    "zerosum": "zerosum(game=sheriff())",
}
FILES = {
    "choice.efg": 'EFG 2 R "Choice" { "A" "B" } ""\n\np "" 1 1 "s" { "l" "r" } 0\n'
    't "" 1 "left" { 1.0 -1.0 }\nt "" 2 "right" { -1.0 1.0 }\n',
    "pennies.nfg": 'NFG 1 R "Pennies"\n{ "A" "B" } { 2 2 }\n\n1 -1 -1 1 -1 1 1 -1\n',
}


@contextmanager
def game_files() -> Iterator[str]:
    """A temporary folder that holds FILES."""
    with TemporaryDirectory() as folder:
        for name, text in FILES.items():
            Path(folder, name).write_text(text)
        yield folder


def spec_of(name: str, folder: str) -> str:
    return SPECS.get(name, name).replace("FOLDER", folder)


def chosen_games(names: Sequence[str]) -> list[str]:
    """These names, or all of them if there are none."""
    known: list[str] = pyspiel.registered_names()
    if unknown := [name for name in names if name not in known]:
        raise SystemExit(f"OpenSpiel has no game {', '.join(unknown)}")
    return list(dict.fromkeys(names)) or known


def parameters_of(name: str) -> dict[str, object]:
    """The game's parameters, with their defaults."""
    kind = next(each for each in pyspiel.registered_games() if each.short_name == name)
    return dict(kind.parameter_specification)
