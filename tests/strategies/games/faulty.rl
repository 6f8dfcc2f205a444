# Each action fails in a way of its own when it is given 1.
import collections.vector
import serialization.print

ext fun planted_bug()

fun descend(Int level) -> Int:
    return descend(level + 1) + 1

act play() -> Game:
    frm total = 1
    while true:
        actions:
            act plant(Int go) {go >= 0, go < 8}
            if go == 1:
                planted_bug()

            act insist(Int go) {go >= 0, go < 8}
            assert(go != 1, "insisted")

            act divide(Int go) {go >= 0, go < 8, 100 / (go - 1) != 1000}
            total = total + 1

            act spin(Int go) {go >= 0, go < 8}
            while go == 1:
                total = total + 1

            act recurse(Int go) {go >= 0, go < 8}
            if go == 1:
                total = descend(0)

            act hoard(Int go) {go >= 0, go < 8}
            let hoard : Vector<Int>
            if go == 1:
                hoard.resize(1000000000)

            act chat(Int go) {go >= 0, go < 8}
            print(go)
