# The twin of duel.cc, whose moves have the same texts. The players bid in turn.
act play() -> Game:
    frm lead = 0
    frm round = 0
    while round < 2:
        act cast(Int side) {side >= 0, side < 2}
        act bid(Int first) {first >= 0, first < 3}
        lead = lead + first
        act bid(Int second) {second >= 0, second < 3}
        lead = lead - second
        actions:
            act keep()

            act double()
            lead = lead * 2
        round = round + 1

fun score(Game game, Int player) -> Int:
    return game.lead * (1 - 2 * player)
