# A dungeon with four locked doors, and a torch that lasts 250 steps. A key is a small letter, and
# its door is the capital. Lava (~) is fatal.
# The bug: the adventurer reaches the treasure ($).
# It is hard because each key lies far from its door, so progress leads back over old ground.

ext fun planted_bug()

fun tile_at(Int x, Int y) -> Byte:
    let map = ['#', '#', '#', '#', '#', '#', '#', '#', '#', '#', '#', '#', '#',
               '#', 'b', '.', '.', '#', '.', '.', '.', '#', '.', '.', 'c', '#',
               '#', '.', '~', '.', 'A', '.', '.', '.', 'B', '.', '~', '.', '#',
               '#', '.', '.', '.', '#', '.', '.', '.', '#', '.', '.', '.', '#',
               '#', '#', '#', '#', '#', '.', '~', '.', '#', '#', '#', '#', '#',
               '#', 'd', '.', '.', '#', '.', '.', '.', '#', '.', '.', '$', '#',
               '#', '.', '~', '.', 'C', '.', '~', '.', 'D', '.', '~', '.', '#',
               '#', '.', '.', '.', '#', '.', '.', '.', '#', '.', '.', '.', '#',
               '#', '#', '#', '#', '#', '.', '~', '.', '#', '#', '#', '#', '#',
               '#', 'a', '.', '.', '.', '.', '.', '.', '.', '.', '.', '.', '#',
               '#', '#', '#', '#', '#', '#', '#', '#', '#', '#', '#', '#', '#']
    return map[13 * y + x]

fun across(Int dir) -> Int:
    let steps = [0, 1, 0, -1]
    return steps[dir]

fun down(Int dir) -> Int:
    let steps = [-1, 0, 1, 0]
    return steps[dir]

cls Adventurer:
    Int x
    Int y
    Bool[4] has_key

    fun can_walk(Int dir) -> Bool:
        let tile = tile_at(self.x + across(dir), self.y + down(dir))
        let door = int(tile) - int('A')
        if door >= 0 and door < 4:
            return self.has_key[door]
        return tile != '#'

act play() -> Game:
    frm hero : Adventurer
    hero.x = 6
    hero.y = 2
    frm torch = 250
    while torch > 0:
        act walk(Int dir) {dir >= 0, dir < 4, hero.can_walk(dir)}
        hero.x = hero.x + across(dir)
        hero.y = hero.y + down(dir)
        torch = torch - 1
        let tile = tile_at(hero.x, hero.y)
        let key = int(tile) - int('a')
        if key >= 0 and key < 4:
            hero.has_key[key] = true
        if tile == '~':
            return
        if tile == '$':
            planted_bug()
            return
