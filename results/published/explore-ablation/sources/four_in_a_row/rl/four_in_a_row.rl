# Four in a row on an upright board of 10 columns and 10 rows.
# The bug: the board fills up and nobody has won.
# It is hard because both players must avoid ending the game, for 100 moves.

ext fun planted_bug()

const SIDE = 10
const SQUARES = 100

cls Board:
    # Row by row from the bottom. A square holds 0 when empty, and otherwise its player: 1 or 2.
    Int[SQUARES] squares
    Int[SIDE] heights

    fun holds(Int player, Int x, Int y) -> Bool:
        return x >= 0 and x < SIDE and y >= 0 and y < SIDE and self.squares[SIDE * y + x] == player

    # How many of the player's discs follow (x, y) in one direction.
    fun run(Int player, Int x, Int y, Int dx, Int dy) -> Int:
        let count = 0
        while self.holds(player, x + (count + 1) * dx, y + (count + 1) * dy):
            count = count + 1
        return count

    # Drops a disc, and says whether it wins.
    fun add(Int player, Int x) -> Bool:
        let y = self.heights[x]
        self.squares[SIDE * y + x] = player
        self.heights[x] = y + 1
        let across = [1, 0, 1, 1]
        let up = [0, 1, 1, -1]
        let line = 0
        while line < 4:
            let ahead = self.run(player, x, y, across[line], up[line])
            if ahead + self.run(player, x, y, -across[line], -up[line]) >= 3:
                return true
            line = line + 1
        return false

act play() -> Game:
    frm board : Board
    frm discs = 0
    while discs < SQUARES:
        act insert(Int column) {column >= 0, column < SIDE, board.heights[column] < SIDE}
        if board.add(discs % 2 + 1, column):
            return
        discs = discs + 1
    planted_bug()
