# Nim with heaps of 5, 8, 11 and 14 sticks, against a computer that plays perfectly. The player
# starts, and whoever takes the last stick wins.
# The bug: the player wins.
# It is hard because an opponent punishes any mistake, and that shows only at the end.

ext fun planted_bug()

const HEAPS = 4

cls Table:
    Int[HEAPS] heaps

    fun is_empty() -> Bool:
        return self.heaps[0] + self.heaps[1] + self.heaps[2] + self.heaps[3] == 0

    # Leaves a lost position if it can, and otherwise takes one stick from the largest heap.
    fun reply():
        let sum = ((self.heaps[0] ^ self.heaps[1]) ^ self.heaps[2]) ^ self.heaps[3]
        let largest = 0
        let heap = 0
        while heap < HEAPS:
            if (self.heaps[heap] ^ sum) < self.heaps[heap]:
                self.heaps[heap] = self.heaps[heap] ^ sum
                return
            if self.heaps[heap] > self.heaps[largest]:
                largest = heap
            heap = heap + 1
        self.heaps[largest] = self.heaps[largest] - 1

act play() -> Game:
    frm table : Table
    table.heaps = [5, 8, 11, 14]
    while !table.is_empty():
        act take(Int heap, Int sticks) {
            heap >= 0,
            heap < HEAPS,
            sticks >= 1,
            sticks <= table.heaps[heap]
        }
        table.heaps[heap] = table.heaps[heap] - sticks
        if table.is_empty():
            planted_bug()
            return
        table.reply()
