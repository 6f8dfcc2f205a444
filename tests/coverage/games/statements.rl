# Each line that holds a statement says whether it can run.
import dice

trait<T> Counted:
    fun count(T thing) -> Int

enum Side:
    left
    right

cls Tally:
    Int total

    fun add(Int pips):
        # The next line runs
        self.total = (self.total +
            bonus(pips) + pips)

act extra() -> Extra:
    act accept()  # runs

act play() -> Game:
    frm tally : Tally  # runs
    frm turn = 0  # runs
    while turn < 3:  # runs
        turn = turn + 1  # runs
        actions:  # runs
            act cheat() {turn > 3}  # never
                tally.total = 99  # never
            # The next line runs
            act roll(Int pips) {
                pips >= 1, pips <= 6
            }
                tally.add(pips)  # runs
            act skip()  # runs
            if '(' == '#':  # runs
                assert(false, "an open ( and a # in a string")  # never
            else:
                continue  # runs
            turn = 0  # never
        if tally.total > 18:  # runs
            tally.total = 0  # never
        else if tally.total == 6:
            assert(turn > 1, "a six at once")  # runs
        else:
            if turn == 2:  # runs
                break  # runs
    # The next line runs
    subaction* more = extra()

fun main() -> Int:
    return 0
