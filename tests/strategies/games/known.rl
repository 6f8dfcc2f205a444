# A game whose data flow can be worked out by reading it.

fun is_small(Int value) -> Bool:
    return value < 10

fun doubled(Int value) -> Int:
    return 2 * value

fun passed_on(Int value) -> Int:
    return doubled(value)

cls Point:
    Int row
    Int column

act play() -> Game:
    frm kept = 0
    frm cells : Int[4]
    while true:
        actions:
            act put(Int guarded, Int stored, Int unused) {is_small(guarded)}
            kept = passed_on(stored)

            act look()
            if kept == 1000:
                return

            act poke(Point at)
            cells[at.row] = 1
