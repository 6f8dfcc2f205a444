# A snake on a 12 by 12 torus that grows at every fourth step. A game ends when it bites itself.

act play() -> Game:
    # The step at which the head was last on each square.
    frm visited : Int[144]
    frm head = 0
    frm heading = 0
    frm steps = 1
    while steps < 500:
        act turn(Int dir) {dir >= 0, dir < 4, dir != (heading + 2) % 4}
        let across = [1, 0, 11, 0]
        let down = [0, 1, 0, 11]
        heading = dir
        head = (head + across[dir]) % 12 + 12 * ((head / 12 + down[dir]) % 12)
        steps = steps + 1
        if visited[head] > steps - steps / 4:
            return
        visited[head] = steps

fun try_move(Game game, Int random) -> Bool:
    let dir = random % 4
    if !(can game.turn(dir)):
        return false
    game.turn(dir)
    return true
