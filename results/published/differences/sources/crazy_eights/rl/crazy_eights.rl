# Crazy eights at depth d, by the rules and with the costs of the thesis's RuleBook benchmark.
# There are two players and 4d cards, of ranks 1 to d. The bug: the deck's last card is dealt or
# drawn.
#
# The deal, the turn and the test for the bug are written out for each player, as in the
# benchmark. A fuzzer gets separate feedback from each copy, so they must not be merged.
import collections.vector

ext fun bug_depth() -> Int
ext fun planted_bug()

const NO_RANK = -1

cls Card:
    Int suit
    Int rank

fun card_of(Int suit, Int rank) -> Card:
    let card : Card
    card.suit = suit
    card.rank = rank
    return card

fun stock(Vector<Card> deck, Int ranks):
    let rank = 0
    while rank < ranks:
        rank = rank + 1
        deck.append(card_of(0, rank))
        deck.append(card_of(1, rank))
        deck.append(card_of(2, rank))
        deck.append(card_of(3, rank))

# The other cards keep their order.
fun take(Vector<Card> pile, Int index) -> Card:
    let taken = pile.get(index)
    pile.erase(index)
    return taken

fun can_be_revealed(Vector<Card> deck, Int index) -> Bool:
    if deck.get(index).rank == 8:
        return false
    return true

# The rlc of 2024 evaluated both sides of `or`, so no branch showed which test had passed.
fun is_playable(Vector<Card> hand, Int index, Card top) -> Bool:
    let card = hand.get(index)
    return int(card.rank == 8) + int(card.suit == top.suit) + int(card.rank == top.rank) > 0

act name_suit(ctx Card top) -> NameSuit:
    act pick_suit(Int suit) {suit >= 0, suit < 4}
    top = card_of(suit, NO_RANK)

act play() -> Game:
    frm deck : Vector<Card>
    frm first : Vector<Card>
    frm second : Vector<Card>
    stock(deck, bug_depth())

    frm rounds = 0
    while rounds < 7:
        act deal(Int index) {index >= 0, index < deck.size()}
        first.append(take(deck, index))
        if deck.size() == 0:
            planted_bug()
        act deal(Int index) {index >= 0, index < deck.size()}
        second.append(take(deck, index))
        if deck.size() == 0:
            planted_bug()
        rounds = rounds + 1

    act reveal(Int index) {index >= 0, index < deck.size(), can_be_revealed(deck, index)}
    frm top = take(deck, index)

    act pick_starter(Int player) {player >= 0, player < 2}
    frm current = player

    # A player whose last card is an eight still names a suit.
    frm is_won = false
    while !is_won:
        frm draws = 0
        if current == 0:
            frm first_is_on = true
            while first_is_on:
                actions:
                    act draw(Int index) {index >= 0, index < deck.size(), draws < 3}
                    first.append(take(deck, index))
                    if deck.size() == 0:
                        planted_bug()
                    draws = draws + 1

                    act play(Int index) {
                        index >= 0,
                        index < first.size(),
                        is_playable(first, index, top)
                    }
                    top = take(first, index)
                    first_is_on = false
                    if first.size() == 0:
                        is_won = true
                    if top.rank == 8:
                        subaction*(top) first_naming = name_suit(top)

                    act pass_turn() {draws == 3}
                    first_is_on = false
        else:
            frm second_is_on = true
            while second_is_on:
                actions:
                    act draw(Int index) {index >= 0, index < deck.size(), draws < 3}
                    second.append(take(deck, index))
                    if deck.size() == 0:
                        planted_bug()
                    draws = draws + 1

                    act play(Int index) {
                        index >= 0,
                        index < second.size(),
                        is_playable(second, index, top)
                    }
                    top = take(second, index)
                    second_is_on = false
                    if second.size() == 0:
                        is_won = true
                    if top.rank == 8:
                        subaction*(top) second_naming = name_suit(top)

                    act pass_turn() {draws == 3}
                    second_is_on = false
        current = 1 - current
