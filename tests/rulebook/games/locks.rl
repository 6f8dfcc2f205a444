# A shop that bug_depth() makes impossible to leave, or only hard to.
import collections.vector
import serialization.print

ext fun bug_depth() -> Int

act play() -> Game:
    frm visits = 0
    frm steps = 0
    frm basket : Vector<Int>
    act enter()
    while true:
        actions:
            act take(Int item) {item >= 0, item < 3, basket.size() < 3}
                basket.append(item)
                print("taken")
            act put_back() {!basket.empty()}
                basket.pop()
            act pay() {bug_depth() == 2, basket.size() == 3, basket.get(0) == 2, basket.get(2) == 1}
                return
            act wait() {bug_depth() == 3}
                steps = steps + 1
                if steps == 1000000:
                    return
            act guess(Int code) {bug_depth() == 4, code * code == 15241578750190521}
                return
            act trip() {bug_depth() == 5, basket.size() == 3}
                assert(false, "tripped")
            act stare() {bug_depth() == 6, basket.size() == 3}
                while bug_depth() == 6:
                    steps = 0
        visits = visits + 1
