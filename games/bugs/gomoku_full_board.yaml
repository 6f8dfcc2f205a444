commit: 0be03a291395bd42d6f2cc3b622f523a77d08ad7
defect: >-
  A full board with no winning line was not a draw, so the game stalled.
game: gomoku(size=7)
checks: [dead-end]
edits:
  - file: open_spiel/games/gomoku/gomoku.cc
    sha256: 0e02e55e6b2c1bac0d75a9028c6328f19783809c667d782349fda795f6b98b1d
    lines: 219-222
    code: |
      } else {
        gf_bug_reached();
trace: [
  "[27]", "[13]", "[2]", "[17]", "[36]", "[7]", "[31]", "[42]", "[28]", "[23]", "[37]", "[24]",
  "[6]", "[30]", "[25]", "[26]", "[14]", "[3]", "[47]", "[46]", "[0]", "[39]", "[48]", "[32]",
  "[12]", "[41]", "[40]", "[43]", "[11]", "[21]", "[35]", "[45]", "[44]", "[1]", "[5]", "[38]",
  "[20]", "[15]", "[16]", "[10]", "[8]", "[19]", "[9]", "[34]", "[4]", "[33]", "[18]", "[29]",
  "[22]",
]
