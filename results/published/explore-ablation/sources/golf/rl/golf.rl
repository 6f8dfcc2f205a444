# Nine holes of golf on a grid, in a wind. A ball that stops within a square of the cup drops in,
# and a player picks up after four strokes.
# The bug: the card shows nine strokes.
# It is hard because each stroke can be played in 40,401 ways, and only five are good enough.

ext fun planted_bug()

const HOLES = 9

# Where the ball lies, as seen from the cup.
cls Lie:
    Int x
    Int y

    fun is_holed() -> Bool:
        return self.x * self.x + self.y * self.y <= 1

fun tee_of(Int hole) -> Lie:
    let east = [-62, 35, 80, -17, 54, -88, 9, 71, -43]
    let north = [28, -74, 13, 66, -39, -21, 85, 47, -58]
    let tee : Lie
    tee.x = east[hole]
    tee.y = north[hole]
    return tee

act play() -> Game:
    frm card = 0
    frm hole = 0
    while hole < HOLES:
        frm ball = tee_of(hole)
        frm wind = (5 * hole) % 13 - 6
        frm strokes = 0
        while strokes < 4 and !ball.is_holed():
            act swing(Int east, Int north) {east >= -100, east <= 100, north >= -100, north <= 100}
            ball.x = ball.x + east + wind
            ball.y = ball.y + north
            strokes = strokes + 1
        card = card + strokes
        hole = hole + 1
    if card == HOLES:
        planted_bug()
