commit: 0db29a2ca8a0063969051f972ded2f7b5d62eec8
defect: >-
  A card's number was cast to a suit, so one particular card broke hearts, and playing a heart did
  not.
game: hearts
rule_bug: true
edits:
  - file: open_spiel/games/hearts/hearts.cc
    sha256: 7ef2364abf7372747475f68a0892d97f2475e25dd17af0c2acd428f9db6e0158
    lines: 518
    code: |
      gf_bug_reached();
      hearts_broken_ |= card == static_cast<int>(Suit::kHearts);
trace: [
  "chance: [3]", "chance: [51]", "chance: [47]", "chance: [27]", "chance: [37]", "chance: [46]",
  "chance: [25]", "chance: [50]", "chance: [38]", "chance: [2]", "chance: [1]", "chance: [3]",
  "chance: [45]", "chance: [33]", "chance: [5]", "chance: [49]", "chance: [20]", "chance: [12]",
  "chance: [31]", "chance: [9]", "chance: [19]", "chance: [14]", "chance: [7]", "chance: [24]",
  "chance: [4]", "chance: [36]", "chance: [40]", "chance: [26]", "chance: [8]", "chance: [35]",
  "chance: [30]", "chance: [39]", "chance: [42]", "chance: [16]", "chance: [11]", "chance: [32]",
  "chance: [15]", "chance: [17]", "chance: [21]", "chance: [18]", "chance: [34]", "chance: [28]",
  "chance: [6]", "chance: [41]", "chance: [48]", "chance: [43]", "chance: [0]", "chance: [22]",
  "chance: [13]", "chance: [23]", "chance: [10]", "chance: [44]", "chance: [29]", "[51]", "[28]",
  "[33]", "[30]", "[47]", "[7]", "[3]", "[49]", "[22]", "[19]", "[20]", "[37]", "[0]", "[32]",
  "[48]", "[36]", "[33]", "[17]", "[5]", "[41]", "[9]", "[29]", "[14]", "[25]",
]
