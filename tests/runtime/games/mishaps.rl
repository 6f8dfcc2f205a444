# The second move fails in the way that bug_depth() chooses. Each line that a test expects in a
# call stack ends with a comment that names it.
import parts.rack

ext fun bug_depth() -> Int

fun descend(Int level) -> Int:
    return descend(level + 1) + 1 # recursion

fun halve(Int even) -> Int {even % 2 == 0}:
    return even / 2

fun misbehave(Int fault, Int two):
    let rack : Rack
    let cells : Int[2]
    if fault == 1:
        assert(false, "one") # assertion
    if fault == 2:
        cells[two] = 1 # array
    if fault == 3:
        halve(two + 1) # precondition
    if fault == 4:
        cells[0] = two / (two - 2) # division
    if fault == 5:
        descend(0)
    if fault == 6:
        rack.last() # first call
    else if fault == 7:
        rack.last() # second call
    if fault == 9:
        rack.tiles.append(1)
        ref tile = rack.tiles[0]
        rack.tiles.resize(1000)
        cells[0] = tile # stale
    while fault == 8:
        continue

act play() -> Game:
    act first()
    act second()
    misbehave(bug_depth(), 2) # caller

fun main() -> Int:
    return 0
