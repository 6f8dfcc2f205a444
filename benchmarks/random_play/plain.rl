# The plain loop, which follows a game that has `try_move`. It plays one game, and counts its moves.
fun gf_plain_game(Int state) -> Int:
    let game = play()
    let moves = 0
    while !game.is_done():
        state = state * 6364136223846793005 + 1442695040888963407
        moves = moves + int(try_move(game, (state >> 33) & 2147483647))
    return moves
