# Two players trade, with arguments of every kind. `fault` is 0 here. A test makes a second version
# in which it is the depth, and which then differs from this one in a single rule.
import bounded_arg
import collections.vector
import string

ext fun bug_depth() -> Int

fun fault() -> Int:
    return 0

enum Good:
    wool
    wine
    salt

cls Lot:
    Good good
    BInt<1, 4> amount

# The loop keeps the number out of reach of any bound.
fun is_banned(Int code) -> Bool:
    let codes = [70707070707, 31313131313]
    let index = 0
    while index < 2:
        if codes[index] == code and (index == 0 or fault() != 4):
            return true
        index = index + 1
    return false

fun ceiling() -> Int:
    if fault() == 2:
        return 5000000001
    return 5000000000

fun spin(Int turns) -> Int:
    while bug_depth() > 0:
        turns = turns + 1
    return turns

act play() -> Game:
    frm round = 0
    frm wine = 0
    frm stock : Int[3]
    while round < 4 or (fault() == 5 and wine == 9 and round == 4):
        actions:
            act buy(Lot lot) {lot.amount.value < 3 or round > 0 or fault() == 1}
            if lot.good.value == Good::wine.value:
                wine = wine + lot.amount.value
            assert(fault() != 8 or wine < 5, "too much wine")
            if fault() == 9 and wine > 4:
                wine = spin(wine)

            act bid(Int price) {price >= 0, price < ceiling(), fault() != 3 or price != 123456789}

            act sign(Int code) {!is_banned(code)}

            act label(String text, Float weight, Int | Bool tag) {
                fault() != 10 or text.size() != 2 or weight != 0.5
            }

            act bundle(Vector<Good> goods, Bool[2] seals) {
                fault() != 11 or goods.size() != 2 or !seals[1]
            }

            act count(BInt<0, 4> shelf) {(shelf.value < 3 or fault() == 12) and stock[shelf.value] == 0}
        round = round + 1

fun get_num_players() -> Int:
    return 2

fun get_current_player(Game game) -> Int:
    if game.is_done():
        return -4
    if fault() == 7 and game.wine == 4:
        return 0
    return game.round % 2

fun score(Game game, Int player) -> Float:
    if fault() == 6 and player == 1 and game.wine == 7:
        return 0.5
    if fault() == 13:
        return (float(game.wine * player) + 0.1) - 0.1
    return float(game.wine * player)
