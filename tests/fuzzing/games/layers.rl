# At depth 1, shallow bugs that end nearly every game hide a deep one. At depth 2 a move only
# breaks the invariant, at depth 3 it only prints and fails, and at depth 4 nothing is wrong.
import collections.vector
import serialization.print

ext fun bug_depth() -> Int

act play() -> Game:
    frm steps = 0
    frm coins = 10
    frm empty : Vector<Int>
    while steps < 6:
        act step(Int door) {door >= 0, door < 6}
        if bug_depth() == 1:
            assert(door != 0, "the first door")
            if door == 1:
                coins = coins / empty.size()
            if door == 2:
                coins = empty.get(0)
            if door == 3:
                coins = empty.get(1)
            assert(steps < 5, "the last room")
        if bug_depth() == 2 and door == 4:
            coins = coins - 1
        if bug_depth() == 3:
            print(100 + steps)
            assert(steps < 2, "far enough")
        steps = steps + 1

fun invariant(Game game) -> Bool:
    return bug_depth() != 1 and game.coins == 10
