# A lock with several bugs. At depth 2 it also hangs.
import collections.vector

ext fun bug_depth() -> Int
ext fun planted_bug()
ext fun planted_bug(Int id)

act play() -> Lock:
    frm streak = 0
    frm keys : Vector<Int>
    while true:
        act turn(Int digit) {digit >= 0, digit < 16}
        if streak == 0 and digit < 8:
            assert(digit > 5, "a low first digit")
        if streak == 1 and digit == 1:
            planted_bug(1)
        if streak == 1 and digit == 2:
            streak = keys.get(0)
        if streak == 1 and digit == 3:
            streak = keys.get(1)
        if streak == 2 and digit == 2:
            planted_bug(-2)
        while streak == 2 and digit == 9 and bug_depth() == 2:
            keys.clear()
        if digit == 7:
            streak = streak + 1
        else:
            streak = 0
        if streak == 3:
            planted_bug()
