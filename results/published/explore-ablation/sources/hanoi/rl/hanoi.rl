# The Tower of Hanoi with seven discs, and a limit of 127 moves, which is the least that will do.
# The bug: the whole tower stands on the last peg.
# It is hard because one long route leads there, and a single wasted move loses it.

ext fun planted_bug()

const DISCS = 7

cls Tower:
    # The peg of each disc, from the smallest disc to the largest.
    Int[DISCS] pegs

    # The smallest disc on the peg, or DISCS if the peg is empty.
    fun top(Int peg) -> Int:
        let disc = 0
        while disc < DISCS and self.pegs[disc] != peg:
            disc = disc + 1
        return disc

    fun is_all_on(Int peg) -> Bool:
        let disc = 0
        while disc < DISCS and self.pegs[disc] == peg:
            disc = disc + 1
        return disc == DISCS

act play() -> Game:
    frm tower : Tower
    frm moves_left = 127
    while moves_left > 0:
        act move(Int source, Int target) {
            source >= 0,
            source < 3,
            target >= 0,
            target < 3,
            tower.top(source) < tower.top(target)
        }
        tower.pegs[tower.top(source)] = target
        moves_left = moves_left - 1
        if tower.is_all_on(2):
            planted_bug()
            return
