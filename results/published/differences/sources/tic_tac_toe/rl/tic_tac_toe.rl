# Tic-tac-toe at depth d, by the rules and with the costs of the thesis's RuleBook benchmark.
# It is d games in a row, each a subaction. The bug: the last game is won on the secondary
# diagonal, and on no other line.

ext fun bug_depth() -> Int
ext fun planted_bug()

# A square holds 0 when empty, and otherwise its player: 1 or 2. Each kind of line has a loop of
# its own, as in the benchmark, because a fuzzer gets separate feedback from each.
cls Grid:
    Int[9] squares

    fun at(Int x, Int y) -> Int:
        return self.squares[3 * y + x]

    fun is_free(Int x, Int y) -> Bool:
        let square = 3 * y + x
        if square < 0 or square > 8:
            return false
        return self.at(x, y) == 0

    fun has_room() -> Bool:
        let x = 0
        while x < 3:
            let y = 0
            while y < 3:
                if self.at(x, y) == 0:
                    return true
                y = y + 1
            x = x + 1
        return false

    fun owns_column(Int player, Int x) -> Bool:
        let y = 0
        while y < 3:
            if self.at(x, y) != player:
                return false
            y = y + 1
        return true

    fun owns_row(Int player, Int y) -> Bool:
        let x = 0
        while x < 3:
            if self.at(x, y) != player:
                return false
            x = x + 1
        return true

    fun owns_main_diagonal(Int player) -> Bool:
        let x = 0
        while x < 3:
            if self.at(x, x) != player:
                return false
            x = x + 1
        return true

    fun owns_secondary_diagonal(Int player) -> Bool:
        let x = 0
        while x < 3:
            if self.at(x, 2 - x) != player:
                return false
            x = x + 1
        return true

    fun has_won(Int player, Bool is_last_game) -> Bool:
        let line = 0
        while line < 3:
            if self.owns_column(player, line):
                return true
            if self.owns_row(player, line):
                return true
            line = line + 1
        if self.owns_main_diagonal(player):
            return true
        if !self.owns_secondary_diagonal(player):
            return false
        if is_last_game:
            planted_bug()
        return true

act single_game(frm Bool is_last_game) -> SingleGame:
    frm grid : Grid
    frm player = 1
    while grid.has_room():
        act mark(Int x, Int y) {x < 3, x >= 0, y < 3, y >= 0, grid.is_free(x, y)}
        grid.squares[3 * y + x] = player
        if grid.has_won(player, is_last_game):
            return
        player = 3 - player

act play() -> Game:
    frm games_left = bug_depth()
    while games_left > 0:
        subaction* current = single_game(games_left == 1)
        games_left = games_left - 1
