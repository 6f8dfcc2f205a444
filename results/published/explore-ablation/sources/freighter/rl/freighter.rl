# A freighter stacks 12 containers, each with one of six goods, and then calls at 12 ports. Each
# port takes the top container, and pays only if that holds what it ordered.
# The bug: every port has paid.
# It is hard because an early choice decides a late order: the first container comes off last.

ext fun planted_bug()

const PORTS = 12
const GOODS = 6

# The orders are the same in every game.
fun ordered_at(Int port) -> Int:
    let orders = [3, 0, 5, 2, 2, 4, 1, 5, 0, 3, 1, 4]
    return orders[port]

act play() -> Game:
    frm hold : Int[PORTS]
    frm stacked = 0
    while stacked < PORTS:
        act load(Int goods) {goods >= 0, goods < GOODS}
        hold[stacked] = goods
        stacked = stacked + 1

    frm fuel = 130
    frm takings = 0
    while stacked > 0:
        frm distance = 4
        while distance > 0:
            act sail(Int speed) {speed >= 1, speed <= 3}
            fuel = fuel - speed * speed
            if fuel < 0:
                return
            distance = distance - speed
        if hold[stacked - 1] == ordered_at(PORTS - stacked):
            takings = takings + 50
        stacked = stacked - 1
        hold[stacked] = 0
    if takings == 50 * PORTS:
        planted_bug()
