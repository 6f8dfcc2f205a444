# Five in a row on a 9 by 9 board. Fewer squares are legal as it fills.

cls Board:
    Int[81] stones

    # The player's stones in a line from the square, which is not counted.
    fun run(Int player, Int x, Int y, Int dx, Int dy) -> Int:
        let length = 0
        let at_x = x + dx
        let at_y = y + dy
        while at_x >= 0 and at_x < 9 and at_y >= 0 and at_y < 9:
            if self.stones[9 * at_y + at_x] != player:
                return length
            length = length + 1
            at_x = at_x + dx
            at_y = at_y + dy
        return length

    fun has_five(Int player, Int x, Int y, Int dx, Int dy) -> Bool:
        return self.run(player, x, y, dx, dy) + self.run(player, x, y, -dx, -dy) >= 4

act play() -> Game:
    frm board : Board
    frm placed = 0
    while placed < 81:
        act place(Int x, Int y) {x >= 0, x < 9, y >= 0, y < 9, board.stones[9 * y + x] == 0}
        let player = placed % 2 + 1
        board.stones[9 * y + x] = player
        placed = placed + 1
        if board.has_five(player, x, y, 1, 0) or board.has_five(player, x, y, 0, 1):
            return
        if board.has_five(player, x, y, 1, 1) or board.has_five(player, x, y, 1, -1):
            return

fun try_move(Game game, Int random) -> Bool:
    let x = random % 9
    let y = (random / 9) % 9
    if !(can game.place(x, y)):
        return false
    game.place(x, y)
    return true
