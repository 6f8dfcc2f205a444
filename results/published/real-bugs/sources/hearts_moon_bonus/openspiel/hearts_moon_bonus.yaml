commit: 7fa8ff4c3cdee138605a0e534098fb0c935f99d9
defect: >-
  The bonus for taking no trick was also paid when another player had shot the moon.
game: hearts(avoid_all_tricks_bonus=true)
rule_bug: true
edits:
  - file: open_spiel/games/hearts/hearts.cc
    sha256: 7ef2364abf7372747475f68a0892d97f2475e25dd17af0c2acd428f9db6e0158
    lines: 569
    code: |
      gf_bug_reached();
      if (this->avoid_all_tricks_bonus_) {
trace: [
  "chance: [2]", "chance: [27]", "chance: [38]", "chance: [5]", "chance: [17]", "chance: [12]",
  "chance: [21]", "chance: [19]", "chance: [28]", "chance: [18]", "chance: [14]", "chance: [39]",
  "chance: [34]", "chance: [22]", "chance: [0]", "chance: [31]", "chance: [40]", "chance: [51]",
  "chance: [15]", "chance: [10]", "chance: [26]", "chance: [29]", "chance: [23]", "chance: [2]",
  "chance: [20]", "chance: [37]", "chance: [9]", "chance: [1]", "chance: [32]", "chance: [42]",
  "chance: [4]", "chance: [35]", "chance: [24]", "chance: [46]", "chance: [6]", "chance: [8]",
  "chance: [7]", "chance: [49]", "chance: [48]", "chance: [44]", "chance: [3]", "chance: [13]",
  "chance: [16]", "chance: [43]", "chance: [41]", "chance: [45]", "chance: [33]", "chance: [47]",
  "chance: [30]", "chance: [25]", "chance: [36]", "chance: [50]", "chance: [11]", "[13]", "[18]",
  "[27]", "[4]", "[33]", "[48]", "[50]", "[39]", "[43]", "[20]", "[28]", "[17]", "[0]", "[44]",
  "[4]", "[12]", "[31]", "[3]", "[43]", "[23]", "[25]", "[17]", "[1]", "[33]", "[7]", "[39]",
  "[15]", "[47]", "[27]", "[11]", "[51]", "[36]", "[45]", "[9]", "[5]", "[41]", "[46]", "[6]",
  "[10]", "[34]", "[37]", "[21]", "[13]", "[30]", "[50]", "[14]", "[18]", "[26]", "[49]", "[38]",
  "[2]", "[32]", "[29]", "[28]", "[19]", "[24]", "[42]", "[16]", "[35]", "[40]", "[22]", "[20]",
  "[8]", "[48]",
]
