# Blackjack at depth d: 52d cards and a target of 21d.
# The bug: a hand scores exactly the target. Twin of games/openspiel/blackjack.cc.

ext fun bug_depth() -> Int
ext fun planted_bug()

# Counts by rank, so that taking a card costs the same at every depth.
cls Deck:
    Int[13] left
    Int size

    fun fill(Int copies):
        let rank = 0
        while rank < 13:
            self.left[rank] = copies
            rank = rank + 1
        self.size = 13 * copies

    # Removes a card by its index among those left, aces first. Returns its rank, 1 to 13.
    fun take(Int index) -> Int:
        let rank = 0
        let passed = self.left[0]
        while passed <= index:
            rank = rank + 1
            passed = passed + self.left[rank]
        self.left[rank] = self.left[rank] - 1
        self.size = self.size - 1
        return rank + 1

cls Hand:
    Int hard_total
    Int aces
    Int score

    fun receive(Int rank, Int target):
        if rank == 1:
            self.aces = self.aces + 1
        self.hard_total = self.hard_total + smaller(rank, 10)
        self.score = self.hard_total
        if self.hard_total < target:
            let soft_aces = smaller(self.aces, (target - self.hard_total) / 10)
            self.score = self.score + 10 * soft_aces
        if self.score == target:
            planted_bug()

fun smaller(Int a, Int b) -> Int:
    if a < b:
        return a
    return b

act play() -> Game:
    frm target = 21 * bug_depth()
    frm deck : Deck
    frm player : Hand
    frm dealer : Hand
    deck.fill(4 * bug_depth())

    frm rounds = 0
    while rounds < 2:
        act deal_player(Int index) {index >= 0, index < deck.size}
        player.receive(deck.take(index), target)
        act deal_dealer(Int index) {index >= 0, index < deck.size}
        dealer.receive(deck.take(index), target)
        rounds = rounds + 1

    frm standing = false
    while !standing:
        actions:
            act hit(Int index) {index >= 0, index < deck.size}
            player.receive(deck.take(index), target)
            if player.score > target:
                return

            act stand()
            standing = true

    while dealer.score < target - 4:
        act draw_dealer(Int index) {index >= 0, index < deck.size}
        dealer.receive(deck.take(index), target)
