# A combination lock that opens on `bug_depth()` sevens in a row.
ext fun bug_depth() -> Int
ext fun planted_bug()

act play() -> Lock:
    frm sevens = 0
    while sevens < bug_depth():
        act dial(Int digit) { digit >= 0, digit <= 9 }
        if digit != 7:
            return
        sevens = sevens + 1
    planted_bug()
