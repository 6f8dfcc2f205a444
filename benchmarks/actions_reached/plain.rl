# Plays games as rlc's examples do: it lists the legal moves, and makes one of them at random.
import action

ext fun gf_random(Int count) -> Int
ext fun gf_played(Int statement)

fun gf_plain_games():
    let gf_any : Any${frame}Action
    let gf_all = enumerate(gf_any)
    while true:
        let gf_game = ${start}
        while !gf_game.is_done():
            let gf_legal : Vector<Int>
            let gf_index = 0
            while gf_index < gf_all.size():
                if can apply(gf_all.get(gf_index), gf_game):
                    gf_legal.append(gf_index)
                gf_index = gf_index + 1
            if gf_legal.size() == 0:
                break
            let gf_move = gf_all.get(gf_legal.get(gf_random(gf_legal.size())))
            gf_played(gf_statement(gf_game, gf_name_number(gf_move)))
            apply(gf_move, gf_game)

# rlc gives the alternative of all moves one option for each name, in order of first use.
fun<GfAny> gf_name_number(GfAny gf_move) -> Int:
    let gf_number = 0
    for gf_option of gf_move:
        using GfOption = type(gf_option)
        if gf_move is GfOption:
            return gf_number
        gf_number = gf_number + 1
    return -1

fun gf_statement(${frame} gf_game, Int gf_name) -> Int:
${statements}
    return -1
