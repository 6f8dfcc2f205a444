# A game of table tennis to 50 points. The serve changes sides after every second point.
# The bug: the winner was once 35 points behind.
# It is hard because play must go far one way, and then all the way back.

ext fun planted_bug()

const ACE = 0
const SMASH = 1

cls Scoreboard:
    Int[2] points
    Int[2] aces
    Int[2] worst_deficit

    fun server() -> Int:
        return ((self.points[0] + self.points[1]) / 2) % 2

    fun award(Int player):
        self.points[player] = self.points[player] + 1
        let lead = self.points[player] - self.points[1 - player]
        if lead > self.worst_deficit[1 - player]:
            self.worst_deficit[1 - player] = lead

act play() -> Game:
    frm board : Scoreboard
    while true:
        # An ace or a smash is the server's point. A fault or a shot into the net is the receiver's.
        act rally(Int ending) {ending >= 0, ending < 4}
        let winner = board.server()
        if ending == ACE:
            board.aces[winner] = board.aces[winner] + 1
        if ending > SMASH:
            winner = 1 - winner
        board.award(winner)
        if board.points[winner] == 50:
            if board.worst_deficit[winner] >= 35:
                planted_bug()
            return
