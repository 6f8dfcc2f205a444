fun bonus(Int pips) -> Int:
    if pips > 6:  # runs
        return 100  # never
    return 0  # runs

fun<T> unused(T value) -> T:
    return value  # never
