# One fault for each --depth, all behind `arm` and then `fire {power: 5}` or more.
import collections.vector

ext fun bug_depth() -> Int
ext fun planted_bug()

fun halve(Int even) -> Int {even % 2 == 0}:
    return even / 2

fun spin(Int start) -> Int:
    let value = start
    while value != 0:
        value = (value * 3) % 1000003
    return value

fun read_past(Int index) -> Int:
    let short : Vector<Int>
    short.append(1)
    let block = __builtin_malloc_do_not_use<Int>(index)
    let at = 0
    while at < index:
        block[at] = at
        at = at + 1
    let value = block[index + short.size() - 1]
    __builtin_free_do_not_use(block)
    return value

act play() -> Game:
    frm armed = false
    frm total = 0
    frm slots : Int[5]
    frm pile : Vector<Int>
    while true:
        actions:
            act wait(Int ticks) {ticks >= 0, ticks < 100}
                total = total + ticks
            act arm()
                armed = true
            act fire(frm Int power) {armed, power >= 0, power < 50}
                if power >= 5:
                    frm fault = bug_depth()
                    if fault == 1:
                        assert(false, "too much power")
                    if fault == 2:
                        total = halve(2 * power + 1)
                    if fault == 3:
                        slots[power] = 1
                    if fault == 4:
                        total = pile.get(power)
                    if fault == 5:
                        total = power / pile.size()
                    if fault == 6:
                        total = spin(power)
                    while fault == 7:
                        pile.append(power)
                    if fault == 8:
                        planted_bug()
                    if fault == 9:
                        act escape(Int door) {door >= 0, door < 4, door > power}
                    if fault == 10:
                        act peek(Int slot) {slot >= 0, slot <= 5, slots[slot] == 0}
                    if fault == 11:
                        total = read_past(power)
                    if fault == 12:
                        assert(power < 25, "far too much power")
                        assert(false, "a little too much power")
