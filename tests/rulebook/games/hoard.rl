# Keeps something of every kind in its frame. Its invariant fails in a game that gets to `depth`.
import collections.dictionary
import bounded_arg

ext fun bug_depth() -> Int

cls Shelf:
    Bool open
    Int count
    Vector<String> labels

    # Loses the count, so a copy by assignment would not do.
    fun assign(Shelf other):
        self.labels = other.labels

act fill(ctx Shelf shelf) -> Fill:
    frm taken : Vector<Int>
    while taken.size() < 2:
        act take(Int n) {n >= 1, n <= 3}
        taken.append(n)
        shelf.count = shelf.count + n
        shelf.labels.append("box"s)

act play() -> Game:
    frm rounds = 0
    frm lit : Bool[9]
    frm wide : Int[20000]
    frm shelf : Shelf
    frm log : Vector<Int>
    # With the Int first, rlc would drop a vector that it has never made.
    frm held : Vector<Bool> | Int
    frm seen : Dict<Int, Int>
    # rlc has just freed the entries that it gave the frame.
    seen.init()
    while rounds < 12:
        act light(BInt<0, 9> lamp)
        lit[lamp.value] = !lit[lamp.value]
        wide[19999] = wide[19999] + lamp.value + 1
        seen.insert(lamp.value, 700 + rounds)
        log.append(100 + lamp.value)
        if lamp.value % 2 == 0:
            held = 500 + lamp.value
        else:
            let flags : Vector<Bool>
            flags.resize(lamp.value)
            held = flags
        subaction*(shelf) filling = fill(shelf)
        rounds = rounds + 1

fun max_game_lenght() -> Int:
    return 36

# What this changes is taken back.
fun get_current_player(Game game) -> Int:
    game.log.append(0)
    return game.rounds % 2

fun score(Game game, Int player) -> Float:
    assert(game.is_done() or game.rounds > 0 or player == 0, "player 1 has not moved yet")
    return 0.0

fun invariant(Game game) -> Bool:
    return game.rounds < bug_depth()
