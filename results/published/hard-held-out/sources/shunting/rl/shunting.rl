# Thirty numbered wagons arrive out of order at a yard with four sidings of four places. They must
# leave in order, and only the last wagon into a siding can leave it.
# The bug: the whole train has left.
# It is hard because a wrong siding jams the yard many moves later, and the state is all in vectors
# within a subaction.

import collections.vector

ext fun planted_bug()

const WAGONS = 30
const SIDINGS = 4
const PLACES = 4

cls Yard:
    # The next to arrive is last.
    Vector<Int> arriving
    Vector<Int>[SIDINGS] sidings
    Vector<Int> train

    fun can_park(Int siding) -> Bool:
        return !self.arriving.empty() and self.sidings[siding].size() < PLACES

    fun can_couple(Int siding) -> Bool:
        return !self.sidings[siding].empty() and self.sidings[siding].back() == self.train.size()

    fun has_work() -> Bool:
        let siding = 0
        while siding < SIDINGS:
            if self.can_park(siding) or self.can_couple(siding):
                return true
            siding = siding + 1
        return false

act work() -> Shift:
    frm yard : Yard
    let arrivals = [0, 29, 27, 1, 11, 3, 2, 9, 28, 13, 6, 5, 4, 26, 7,
                    14, 8, 12, 10, 22, 21, 17, 19, 15, 16, 18, 23, 20, 24, 25]
    while yard.arriving.size() < WAGONS:
        yard.arriving.append(arrivals[WAGONS - 1 - yard.arriving.size()])
    while yard.has_work():
        actions:
            act park(Int siding) {siding >= 0, siding < SIDINGS, yard.can_park(siding)}
            yard.sidings[siding].append(yard.arriving.pop())

            act couple(Int source) {source >= 0, source < SIDINGS, yard.can_couple(source)}
            yard.train.append(yard.sidings[source].pop())

act play() -> Game:
    subaction* shift = work()
    if shift.yard.train.size() == WAGONS:
        planted_bug()
