commit: e916d58200abf78458d0134473ba62c7650894fa
defect: >-
  MaxGameLength() counted the cells, and left out the moves that choose a board.
game: ultimate_tic_tac_toe
checks: [length]
edits:
  - file: open_spiel/games/ultimate_tic_tac_toe/ultimate_tic_tac_toe.h
    sha256: 7b8f56ab96d6ddc82330917efda5ccfb24e8bcfde815645d080a6088f1ffc8d3
    lines: 101
    code: |
      gf_bug_reached();
      return kNumSubgames * tic_tac_toe::kNumCells;
trace: [
  "[6]", "[8]", "[5]", "[0]", "[2]", "[3]", "[2]", "[8]", "[0]", "[0]", "[8]", "[8]", "[4]", "[8]",
  "[7]", "[3]", "[8]", "[3]", "[1]", "[8]", "[2]", "[0]", "[6]", "[3]", "[7]", "[7]", "[0]", "[5]",
  "[6]", "[2]", "[4]", "[1]", "[4]", "[4]", "[7]", "[1]", "[7]", "[2]", "[1]", "[6]", "[6]", "[1]",
  "[5]", "[1]", "[1]", "[5]", "[4]", "[3]", "[5]", "[3]", "[4]", "[2]", "[7]", "[8]", "[1]", "[4]",
  "[0]", "[3]", "[6]", "[0]", "[1]", "[7]", "[6]", "[8]", "[6]", "[7]", "[4]", "[5]", "[5]", "[2]",
  "[2]", "[6]", "[0]", "[7]", "[5]", "[8]", "[4]", "[6]", "[0]", "[4]", "[5]", "[7]",
]
