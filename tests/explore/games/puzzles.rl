# One puzzle for each value of bug_depth(). Each needs another part of a search of states.
import collections.vector

ext fun bug_depth() -> Int
ext fun planted_bug()

fun matches(Int x) -> Bool:
    assert(x != 0 or x == 0, "keeps this helper opaque")
    return x == 81985529216486895

act play() -> Game:
    frm steps = 0
    frm x = 0
    frm y = 0
    frm hold : Int[10]
    frm heap : Vector<Int>

    # Two dials that show nothing until both are right, with no move to spare.
    while bug_depth() == 1 and steps < 12:
        act turn(Int dial) {dial >= 0, dial < 3}
        let shifted = [(x * 7 + 1) % 101, x, (x + y) % 101]
        if dial == 1:
            y = (y * 3 + x + 1) % 103
        x = shifted[dial]
        steps = steps + 1
        if x * 103 + y == 6460:
            planted_bug()

    # Early choices are judged only after a voyage.
    while bug_depth() == 2 and steps < 40:
        act load(Int goods) {goods >= 0, goods < 8}
        if steps < 10:
            hold[steps] = goods
        if steps >= 30:
            x = x + int(hold[39 - steps] == (steps * 5) % 8)
        steps = steps + 1
        if x == 10:
            planted_bug()

    # Only a comparison shows the number.
    while bug_depth() == 3:
        act guess(Int number) {matches(number)}
        planted_bug()

    # Longer than any route that the search can hold.
    while bug_depth() == 4:
        act step(Int side) {side >= 0, side < 2}
        steps = steps + 1
        if steps == 140000:
            planted_bug()

    # The moves after the first are forced, so they leave no bytes in an input.
    if bug_depth() == 5:
        act choose(Int door) {door >= 0, door < 50}
        x = door
        while steps < 40:
            act walk()
            steps = steps + 1
        if x == 17:
            planted_bug()

    # No bug, and no end of new states, each of which holds much of the heap.
    if bug_depth() == 6:
        heap.resize(1200)
    while bug_depth() == 6 and steps < 60:
        act store(Int at) {at >= 0, at < 8}
        heap[at] = (heap[at] * 5 + steps + 1) % 1000
        steps = steps + 1
