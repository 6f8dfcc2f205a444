# Backgammon with the doubling cube, at depth d from 1 to 15.
# The bug: a player with d or more checkers on the bar takes a double.

ext fun bug_depth() -> Int
ext fun planted_bug()

const OFF = 0
const HOME = 6
const BAR = 25
const CHECKERS = 15
const NOBODY = 2

# One player's checkers by point. Each player counts from their own home and moves downwards,
# so one's point p is the other's 25 - p.
cls Side:
    Int[26] checkers

    fun set_up():
        self.checkers[24] = 2
        self.checkers[13] = 5
        self.checkers[8] = 3
        self.checkers[6] = 5

    fun farthest() -> Int:
        let point = BAR
        while point > OFF and self.checkers[point] == 0:
            point = point - 1
        return point

cls Dice:
    Int[4] pips
    Int left

    fun show(Int first, Int second):
        self.pips[0] = first
        self.pips[1] = second
        self.left = 2
        if first == second:
            self.pips[2] = first
            self.pips[3] = first
            self.left = 4

    fun has(Int die) -> Bool:
        return self.left > 0 and (self.pips[0] == die or self.pips[self.left - 1] == die)

    fun spend(Int die):
        self.left = self.left - 1
        if self.pips[0] == die:
            self.pips[0] = self.pips[self.left]

cls Board:
    Side[2] sides

    fun on_bar(Int player) -> Int:
        return self.sides[player].checkers[BAR]

    fun has_won(Int player) -> Bool:
        return self.sides[player].checkers[OFF] == CHECKERS

    fun can_move(Int player, Int point, Int die) -> Bool:
        if self.sides[player].checkers[point] == 0:
            return false
        if point != BAR and self.on_bar(player) > 0:
            return false
        if point > die:
            return self.sides[1 - player].checkers[BAR - (point - die)] < 2
        let farthest = self.sides[player].farthest()
        return farthest <= HOME and (point == die or point == farthest)

    fun can_play(Int player, Dice dice) -> Bool:
        if dice.left == 0:
            return false
        let point = BAR
        while point > OFF:
            if self.can_move(player, point, dice.pips[0]):
                return true
            if self.can_move(player, point, dice.pips[dice.left - 1]):
                return true
            point = point - 1
        return false

    fun move(Int player, Int point, Int die):
        ref own = self.sides[player].checkers
        ref other = self.sides[1 - player].checkers
        own[point] = own[point] - 1
        if point <= die:
            own[OFF] = own[OFF] + 1
            return
        let target = point - die
        own[target] = own[target] + 1
        if other[BAR - target] == 1:
            other[BAR - target] = 0
            other[BAR] = other[BAR] + 1

# The stake is 2 to the power of `doublings`.
cls Cube:
    Int doublings
    Int owner

act play() -> Game:
    frm board : Board
    frm dice : Dice
    frm cube : Cube
    frm winner = NOBODY
    frm player = 0
    board.sides[0].set_up()
    board.sides[1].set_up()
    cube.owner = NOBODY

    # Each player rolls one die, and the higher starts with both.
    act opening_roll(Int first, Int second) {
        first >= 1,
        first <= 6,
        second >= 1,
        second <= 6,
        first != second
    }
    dice.show(first, second)
    if second > first:
        player = 1

    while true:
        while board.can_play(player, dice):
            act move(Int point, Int die) {
                point >= 1,
                point <= BAR,
                die >= 1,
                die <= 6,
                dice.has(die),
                board.can_move(player, point, die)
            }
            board.move(player, point, die)
            dice.spend(die)
        if board.has_won(player):
            winner = player
            return
        player = 1 - player

        if cube.owner == NOBODY or cube.owner == player:
            act consider_cube(Bool doubles)
            if doubles:
                act answer_double(Bool takes)
                if !takes:
                    winner = player
                    return
                cube.doublings = cube.doublings + 1
                cube.owner = 1 - player
                if board.on_bar(cube.owner) >= bug_depth():
                    planted_bug()

        act roll(Int first, Int second) {first >= 1, first <= 6, second >= 1, second <= 6}
        dice.show(first, second)
