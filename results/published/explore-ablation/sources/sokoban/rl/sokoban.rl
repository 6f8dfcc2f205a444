# Sokoban with three crates and a limit of 200 steps.
# The bug: the level is solved.
# It is hard because only the joint position matters, and most pushes cannot be undone.

ext fun planted_bug()

fun wall(Int cell) -> Bool:
    let map = [1, 1, 1, 1, 1, 1, 1, 1,
               1, 0, 0, 0, 1, 0, 0, 1,
               1, 0, 0, 0, 0, 0, 0, 1,
               1, 0, 1, 0, 1, 0, 0, 1,
               1, 0, 0, 0, 1, 0, 1, 1,
               1, 1, 0, 0, 0, 0, 0, 1,
               1, 0, 0, 0, 1, 0, 0, 1,
               1, 1, 1, 1, 1, 1, 1, 1]
    return map[cell] == 1

fun offset(Int dir) -> Int:
    let offsets = [-8, 1, 8, -1]
    return offsets[dir]

cls Level:
    Bool[64] crate
    Int keeper

    fun can_step(Int dir) -> Bool:
        let next = self.keeper + offset(dir)
        if wall(next):
            return false
        if !self.crate[next]:
            return true
        return !wall(next + offset(dir)) and !self.crate[next + offset(dir)]

    fun solved() -> Bool:
        let goals = [14, 21, 22]
        let placed = 0
        let i = 0
        while i < 3:
            placed = placed + int(self.crate[goals[i]])
            i = i + 1
        return placed == 3

act play() -> Game:
    frm level : Level
    frm steps = 0
    level.keeper = 9
    level.crate[18] = true
    level.crate[34] = true
    level.crate[43] = true
    while steps < 200:
        act step(Int dir) {dir >= 0, dir < 4, level.can_step(dir)}
        level.keeper = level.keeper + offset(dir)
        if level.crate[level.keeper]:
            level.crate[level.keeper] = false
            level.crate[level.keeper + offset(dir)] = true
        steps = steps + 1
        if level.solved():
            planted_bug()
            return
