# A colony has 70 days to gather wood, stone and iron, to trade them, and to keep itself fed.
# The bug: it builds the cathedral, which takes 15 of each material.
# It is hard because several stocks must be saved at once, and most moves spend one.

ext fun planted_bug()

const MATERIALS = 3
const CATHEDRAL = 15

cls Stores:
    # Wood, stone and iron.
    Int[MATERIALS] stock
    Int food
    Int coins

    fun has_of_each(Int amount) -> Bool:
        return self.stock[0] >= amount and self.stock[1] >= amount and self.stock[2] >= amount

    fun spend_of_each(Int amount):
        let material = 0
        while material < MATERIALS:
            self.stock[material] = self.stock[material] - amount
            material = material + 1

act play() -> Game:
    frm stores : Stores
    stores.food = 8
    frm huts = 0
    frm day = 0
    while day < 70 and stores.food > 0:
        actions:
            act gather(Int material) {material >= 0, material < MATERIALS}
            stores.stock[material] = stores.stock[material] + 1

            act farm()
            stores.food = stores.food + 4

            # The merchant takes the whole stock, and pays more for stone and iron.
            act sell(Int ware) {ware >= 0, ware < MATERIALS, stores.stock[ware] > 0}
            stores.coins = stores.coins + (ware + 1) * stores.stock[ware]
            stores.stock[ware] = 0

            act buy_food() {stores.coins >= 5}
            stores.coins = stores.coins - 5
            stores.food = stores.food + 6

            act build_hut() {stores.has_of_each(2)}
            stores.spend_of_each(2)
            huts = huts + 1

            act build_cathedral() {stores.has_of_each(CATHEDRAL)}
            planted_bug()
            return
        stores.food = stores.food - 1
        day = day + 1
