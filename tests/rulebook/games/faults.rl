# A game with every hook, which is right unless bug_depth() chooses one of its faults.
import bounded_arg
import machine_learning
import purse
import serialization.print

ext fun bug_depth() -> Int

cls Tile:
    Bool taken
    BInt<1, 4> _height

cls Token:
    Int size

fun invariant(Token token) -> Bool:
    return token.size > 0

cls Scratch:
    Int used
    BInt<5, 7> never_set

    fun init():
        self.used = 0

act bid() -> Bid:
    frm raises : LinearlyDistributedInt<0, 2>
    act open()
    if bug_depth() == 14:
        raises.value = 2
    act close()

act play() -> Game:
    frm turn = 0
    frm calls = 0
    frm grid : Tile[2][3]
    frm pile : BoundedVector<Hidden<BInt<0, 3>>, 4>
    frm held : Bool | Tile | Purse
    frm purses : Vector<Purse>
    frm scratch : Scratch
    if bug_depth() == 2:
        turn = -1
    purses.resize(2)
    pile.resize(2)
    act shuffle()
    turn = 1
    # Until here the frame holds a blank Token, which breaks its invariant.
    let made : Token
    made.size = 1
    frm token = made
    while turn < 4:
        act step(Int which) {which >= 0, which < 3}
        turn = turn + 1
        if which == 2:
            let tile : Tile
            let purse : Purse
            if bug_depth() == 3:
                turn = -1
            if bug_depth() == 4:
                purses.get(1).spend()
            if bug_depth() == 5:
                purse.spend()
                held = purse
            if bug_depth() == 6:
                token.size = 0
            if bug_depth() == 11:
                grid[2][1]._height.value = 0
            if bug_depth() == 12:
                pile.get(1).value.value = 3
            if bug_depth() == 13:
                tile._height.value = 9
                held = tile
            # A BInt's own arithmetic stops at the ends of its range.
            grid[0][0]._height = grid[0][0]._height + 7
    subaction* bidding = bid()
    assert(calls == 0, "a hook changed the game")
    act leave() {bug_depth() != 31}

fun invariant(Game g) -> Bool:
    return g.turn >= 0

fun get_num_players() -> Int:
    if bug_depth() == 21:
        return 0
    return 2

fun get_current_player(Game g) -> Int:
    assert(!g.is_done(), "rlc never asks who is to move at the end")
    if g.turn == 0:
        return -1
    if g.turn == 3 and bug_depth() == 22:
        return 2
    if g.turn == 3 and bug_depth() == 23:
        return -4
    return g.turn % 2

fun score(Game g, Int player) -> Float:
    assert(g.turn > 1, "rlc asks for no score before a player has moved")
    g.calls = g.calls + 1
    if bug_depth() == 24 and g.is_done() and player == 1:
        return 0.0 / float(g.turn - 4)
    if bug_depth() == 25 and g.turn == 3:
        return 1.0 / float(g.turn - 3)
    return 0.0

fun pretty_print(Game g):
    print("a pretty board")
    assert(bug_depth() != 26 or g.turn != 3, "cannot draw")

fun log_turns(Game g) -> Int:
    assert(g.is_done() and bug_depth() != 27, "cannot count")
    return g.turn

fun max_game_lenght() -> Int:
    if bug_depth() == 32:
        return 6
    return 7
