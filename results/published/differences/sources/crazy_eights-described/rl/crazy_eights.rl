# Crazy eights at depth d: two players and 4d cards, of ranks 1 to d.
# The bug: the deck's last card is taken. Twin of games/openspiel/crazy_eights.cc.
import collections.vector

ext fun bug_depth() -> Int
ext fun planted_bug()

cls Card:
    Int rank
    Int suit

cls Pile:
    Vector<Card> cards

    fun size() -> Int:
        return self.cards.size()

    # The last card fills the gap, so that taking a card costs the same at every depth.
    fun take(Int index) -> Card:
        let card = self.cards.get(index)
        let last = self.cards.pop()
        if index < self.cards.size():
            self.cards.set(index, last)
        return card

fun fill(Pile deck, Int ranks):
    deck.cards.resize(4 * ranks)
    let index = 0
    while index < 4 * ranks:
        ref card = deck.cards.get(index)
        card.rank = index / 4 + 1
        card.suit = index % 4
        index = index + 1

fun take_from_deck(Pile deck, Int index) -> Card:
    if deck.size() == 1:
        planted_bug()
    return deck.take(index)

fun is_not_an_eight(Pile pile, Int index) -> Bool:
    return pile.cards.get(index).rank != 8

fun is_playable(Pile hand, Int index, Card top) -> Bool:
    let card = hand.cards.get(index)
    return card.rank == 8 or card.suit == top.suit or card.rank == top.rank

act name_suit(ctx Card top) -> NameSuit:
    act pick_suit(Int suit) {suit >= 0, suit < 4}
    top.suit = suit

act play() -> Game:
    frm deck : Pile
    frm hands : Pile[2]
    fill(deck, bug_depth())

    while hands[1].size() < 7:
        act deal(Int index) {index >= 0, index < deck.size()}
        hands[0].cards.append(take_from_deck(deck, index))
        act deal(Int index) {index >= 0, index < deck.size()}
        hands[1].cards.append(take_from_deck(deck, index))

    # Never a dead end: eights exist from depth 8, which leaves 18 cards after the deal.
    act reveal(Int index) {index >= 0, index < deck.size(), is_not_an_eight(deck, index)}
    frm top = take_from_deck(deck, index)

    act pick_starter(Int player) {player >= 0, player < 2}
    frm current = player

    frm draws = 0
    while true:
        actions:
            act draw(Int index) {index >= 0, index < deck.size(), draws < 3}
            hands[current].cards.append(take_from_deck(deck, index))
            draws = draws + 1

            act play(Int index) {
                index >= 0,
                index < hands[current].size(),
                is_playable(hands[current], index, top)
            }
            top = hands[current].take(index)
            if hands[current].size() == 0:
                return
            if top.rank == 8:
                subaction*(top) naming = name_suit(top)
            current = 1 - current
            draws = 0

            # `pass` is a keyword.
            act pass_turn() {draws == 3}
            current = 1 - current
            draws = 0
