import collections.vector

ext fun bug_depth() -> Int
ext fun planted_bug()

# Each `if` has two edges, one for each answer. The vector's own branches are not the game's.
fun enter(Int door) -> Int:
    let coins = 0
    if door < 100:
        coins = coins + 1
    if door % 16 == 3:
        coins = coins + 2
    if door == 77:
        coins = coins + 4
    if door == 200:
        coins = coins + 8
    if door > 255:
        coins = coins + 16
    return coins

act play() -> Game:
    act open(Int door) {door >= 0, door < 256}
    frm bag : Vector<Int>
    bag.resize(enter(door) + 1)
    assert(bug_depth() != 2 or door % 2 == 0, "an odd door")
    # At depth 100 + 2 * n + answer, the bug is that the `if` number n gives this answer.
    if bug_depth() >= 100:
        let branch = (bug_depth() - 100) / 2
        if ((enter(door) >> branch) & 1) == bug_depth() % 2:
            planted_bug()
