# Snake in a walled garden of 10 by 10 squares, for at most 1,000 steps. Apples appear in the same
# order in every game, and each adds a square to the snake.
# The bug: the snake grows to 40 squares.
# It is hard because that takes hundreds of steps, and any of them can be fatal.

ext fun planted_bug()

const SIDE = 10
const SQUARES = 100
const LONGEST = 40

cls Snake:
    # A ring of squares. The tail is at `first`, and the head is `length - 1` places further on.
    Int[LONGEST] body
    Int first
    Int length
    Bool[SQUARES] covers

    fun head() -> Int:
        return self.body[(self.first + self.length - 1) % LONGEST]

    fun push_head(Int square):
        self.body[(self.first + self.length) % LONGEST] = square
        self.length = self.length + 1
        self.covers[square] = true

    fun pop_tail():
        self.covers[self.body[self.first]] = false
        self.first = (self.first + 1) % LONGEST
        self.length = self.length - 1

# The square to the north, east, south or west, or -1 for the wall.
fun beside(Int square, Int heading) -> Int:
    let across = [0, 1, 0, -1]
    let down = [-1, 0, 1, 0]
    let x = square % SIDE + across[heading]
    let y = square / SIDE + down[heading]
    if x < 0 or x >= SIDE or y < 0 or y >= SIDE:
        return -1
    return SIDE * y + x

# Visits every square before it repeats one.
fun next_plot(Int square) -> Int:
    return (21 * square + 37) % SQUARES

act play() -> Game:
    frm snake : Snake
    snake.push_head(41)
    snake.push_head(42)
    snake.push_head(43)
    frm heading = 1
    frm apple = 47
    frm steps = 0
    while steps < 1000:
        act slither(Int dir) {dir >= 0, dir < 4, dir != (heading + 2) % 4}
        heading = dir
        steps = steps + 1
        let square = beside(snake.head(), heading)
        if square != apple:
            snake.pop_tail()
        if square == -1 or snake.covers[square]:
            return
        snake.push_head(square)
        if snake.length == LONGEST:
            planted_bug()
            return
        while snake.covers[apple]:
            apple = next_plot(apple)
