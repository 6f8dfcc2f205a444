commit: 69e06595938f11273a8345dc2f8b722dc91b6c1d
defect: >-
  MaxGameLength() was the number of cells, which a game with many passes exceeds.
game: othello
checks: [length]
edits:
  - file: open_spiel/games/othello/othello.h
    sha256: d0d9aeac0e6128044841d7f9db2d12e16d2d9117bd696ab5ca45b7f7dce523e2
    lines: 156-157
    code: |
      int MaxGameLength() const override {
        gf_bug_reached();
        return kNumRows * kNumCols;
      }
trace: [
  "[37]", "[43]", "[42]", "[41]", "[19]", "[29]", "[44]", "[21]", "[40]", "[38]", "[20]", "[10]",
  "[34]", "[11]", "[12]", "[50]", "[26]", "[52]", "[59]", "[49]", "[48]", "[57]", "[9]", "[56]",
  "[53]", "[45]", "[60]", "[3]", "[5]", "[17]", "[25]", "[24]", "[47]", "[33]", "[46]", "[32]",
  "[30]", "[62]", "[1]", "[54]", "[55]", "[22]", "[23]", "[4]", "[61]", "[14]", "[63]", "[8]",
  "[18]", "[6]", "[0]", "[64]", "[31]", "[39]", "[2]", "[15]", "[13]", "[64]", "[7]", "[64]",
  "[51]", "[64]", "[58]", "[64]", "[16]",
]
