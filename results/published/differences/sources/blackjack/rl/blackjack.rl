# Blackjack at depth d, by the rules and with the costs of the thesis's RuleBook benchmark.
# There are 52d cards and the target is 21d. The bug: a hand is counted at exactly the target.
import collections.vector

ext fun bug_depth() -> Int
ext fun planted_bug()

# The shoe is sorted by rank, and grows one card at a time.
fun stock(Vector<Int> shoe, Int copies):
    let rank = 1
    while rank < 14:
        let made = 0
        while made < copies:
            shoe.append(rank)
            made = made + 1
        rank = rank + 1

# Closing the gap costs a step for every later card of the shoe.
fun move_card(Vector<Int> shoe, Int index, Vector<Int> hand):
    let rank = shoe.get(index)
    shoe.erase(index)
    hand.append(rank)

# Adds up the whole hand. An ace is 11 only if that stays under the target, so no soft hand
# shows the bug.
fun count(Vector<Int> hand, Int target) -> Int:
    let score = 0
    let aces = 0
    let position = 0
    while position < hand.size():
        let rank = hand.get(position)
        if rank > 10:
            score = score + 10
        else:
            score = score + rank
        if rank == 1:
            aces = aces + 1
        position = position + 1
    while aces > 0 and score + 10 < target:
        score = score + 10
        aces = aces - 1
    if score == target:
        planted_bug()
    return score

act play() -> Game:
    frm target = 21 * bug_depth()
    frm shoe : Vector<Int>
    frm player : Vector<Int>
    frm dealer : Vector<Int>
    stock(shoe, 4 * bug_depth())

    # No hand is counted during the deal.
    frm rounds = 0
    while rounds < 2:
        act deal_player(Int index) {index >= 0, index < shoe.size()}
        move_card(shoe, index, player)
        act deal_dealer(Int index) {index >= 0, index < shoe.size()}
        move_card(shoe, index, dealer)
        rounds = rounds + 1

    frm choosing = true
    while choosing:
        actions:
            act hit(Int index) {index >= 0, index < shoe.size()}
            move_card(shoe, index, player)
            if count(player, target) > target:
                choosing = false

            act stand()
            choosing = false

    # The dealer draws even if the player is bust.
    while count(dealer, target) < target - 4:
        act draw_dealer(Int index) {index >= 0, index < shoe.size()}
        move_card(shoe, index, dealer)
