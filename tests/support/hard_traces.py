"""A known trace to the bug of each hard game, in RuleBook's notation."""


def each(action, argument, values):
    return [f"{action} {{{argument}: {value}}}" for value in values]


def hanoi(discs, source, target):
    if not discs:
        return []
    spare = 3 - source - target
    largest = f"move {{source: {source}, target: {target}}}"
    return [*hanoi(discs - 1, source, spare), largest, *hanoi(discs - 1, spare, target)]


def pairs(action, first, second, values):
    return [f"{action} {{{first}: {a}, {second}: {b}}}" for a, b in zip(*values, strict=True)]


def rallies(winners):
    """The server wins a point by a smash (1), and the receiver by a fault (2)."""
    endings = [1 if winner == point // 2 % 2 else 2 for point, winner in enumerate(winners)]
    return each("rally", "ending", endings)


def shunts(letters):
    """A small letter parks a wagon in its siding, and a capital couples one from there."""
    moves = [*each("park", "siding", range(4)), *each("couple", "source", range(4))]
    return [moves["abcdABCD".index(letter)] for letter in letters]


SOKOBAN = "21111210333332212100233001111222310003322322100023300111"
SNAKE = (
    "1111003332323321221112211103033033300010100111112323323332222233300100110010111222333222"
    "2230303000000122122111121233033330000001112121221122223233330300033301111222121123330333"
    "0030011110111123322323332111110100100033333333321221111110333011112100003333323322232122"
    "2211010010010121000033333233223222322211011101010000121000333332333232222222111110011121"
)
FOUR_IN_A_ROW = (
    "53064011077532879078111467599559255555927901961069"
    "81431738032299718436677338233240842888004662266444"
)
DUNGEON = "2322222233331111000000033033112111111011332332223323303311211011211011"
NIM = ("120000033333333", "831111111111111")
GOLF = ((68, -34, -84, 21, -55, 82, -7, -74, 48), (-28, 74, -13, -66, 39, 21, -85, -47, 58))
TRACES = {
    "sokoban": each("step", "dir", SOKOBAN),
    "hanoi": hanoi(7, 0, 2),
    "snake": each("slither", "dir", SNAKE),
    "four_in_a_row": each("insert", "column", FOUR_IN_A_ROW),
    "colony": [*each("gather", "material", "012"), "farm {}"] * 15 + ["build_cathedral {}"],
    "freighter": each("load", "goods", "413051422503") + each("sail", "speed", "22" * 12),
    "dungeon": each("walk", "dir", DUNGEON),
    "nim_master": pairs("take", "heap", "sticks", NIM),
    "comeback": rallies([0] * 35 + [1] * 50),
    "golf": pairs("swing", "east", "north", GOLF),
    "shunting": shunts("bBccdDbccbadbbdaCCDaBBcbAcBBdDaaBCDdbCdDbBcDddCBDAAbDaBAACAC"),
}
