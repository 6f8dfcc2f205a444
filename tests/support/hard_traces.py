"""A known trace to the bug of each hard game, in RuleBook's notation."""


def each(action, argument, values):
    return [f"{action} {{{argument}: {value}}}" for value in values]


def hanoi(discs, source, target):
    if not discs:
        return []
    spare = 3 - source - target
    largest = f"move {{source: {source}, target: {target}}}"
    return [*hanoi(discs - 1, source, spare), largest, *hanoi(discs - 1, spare, target)]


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
TRACES = {
    "sokoban": each("step", "dir", SOKOBAN),
    "hanoi": hanoi(7, 0, 2),
    "snake": each("slither", "dir", SNAKE),
    "four_in_a_row": each("insert", "column", FOUR_IN_A_ROW),
    "colony": [*each("gather", "material", "012"), "farm {}"] * 15 + ["build_cathedral {}"],
    "freighter": each("load", "goods", "413051422503") + each("sail", "speed", "22" * 12),
}
