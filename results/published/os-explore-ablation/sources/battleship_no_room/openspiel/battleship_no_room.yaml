commit: 4781348d3b593bf929701670b7a8e582adadbf1f
defect: >-
  A ship could be placed so that it left no room for a later one, and the game then aborted.
game: "battleship(board_width=9,board_height=6,ship_sizes=[2;3;4;4;5])"
edits:
  - file: open_spiel/games/battleship/battleship.cc
    sha256: 4367cb1d39f080f4fc00b9ec998113585bcdb7c194e10a62eab14b316c8c2c40
    lines: 110-111
    code: |
      gf_bug_reached();
      if (this->PlacementDoesNotOverlap(placement, player)) {
  - file: open_spiel/games/battleship/battleship.cc
    sha256: 4367cb1d39f080f4fc00b9ec998113585bcdb7c194e10a62eab14b316c8c2c40
    lines: 133-134
    code: |
      gf_bug_reached();
      if (this->PlacementDoesNotOverlap(placement, player)) {
trace: ["[112]", "[54]", "[139]", "[63]", "[72]", "[72]", "[77]", "[81]"]
