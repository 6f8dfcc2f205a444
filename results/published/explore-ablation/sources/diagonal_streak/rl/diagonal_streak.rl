# Diagonal streak at depth d: a match of 2d games of tic-tac-toe, each opened by player 1.
# The bug: d games in a row are won on the secondary diagonal.

ext fun bug_depth() -> Int
ext fun planted_bug()

# A square holds 0 when empty, and otherwise its player: 1 or 2.
cls Board:
    Int[9] squares
    Int marks

    fun get(Int x, Int y) -> Int:
        return self.squares[3 * y + x]

    fun set(Int x, Int y, Int player):
        self.squares[3 * y + x] = player
        self.marks = self.marks + 1

    fun has_line(Int player, Int first, Int step) -> Bool:
        if self.squares[first] != player or self.squares[first + step] != player:
            return false
        return self.squares[first + 2 * step] == player

    fun has_secondary_diagonal(Int player) -> Bool:
        return self.has_line(player, 2, 2)

    # Whether the mark just made at (x, y) has won.
    fun has_won(Int player, Int x, Int y) -> Bool:
        if self.has_line(player, 3 * y, 1) or self.has_line(player, x, 3):
            return true
        return self.has_line(player, 0, 4) or self.has_secondary_diagonal(player)

act play() -> Game:
    frm board : Board
    frm games_left = 2 * bug_depth()
    frm streak = 0
    while games_left > 0:
        act mark(Int x, Int y) {x >= 0, x < 3, y >= 0, y < 3, board.get(x, y) == 0}
        let player = board.marks % 2 + 1
        board.set(x, y, player)
        if board.has_won(player, x, y) or board.marks == 9:
            if board.has_secondary_diagonal(player):
                streak = streak + 1
            else:
                streak = 0
            if streak == bug_depth():
                planted_bug()
            games_left = games_left - 1
            let empty : Board
            board = empty
