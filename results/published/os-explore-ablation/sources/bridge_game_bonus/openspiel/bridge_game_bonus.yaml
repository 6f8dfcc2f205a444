commit: c2683ca03d85e39d867594ef7f3c7f9319f18673
defect: >-
  A contract worth exactly 100 points, such as three no trumps, got the bonus for a part score and
  not for a game.
game: bridge(use_double_dummy_result=false)
rule_bug: true
edits:
  - file: open_spiel/games/bridge/bridge_scoring.cc
    sha256: fa32cd8603373e45defebe62cb86fdabceee75cb756a913fb0bab40cbe5b7266
    lines: 73
    code: |
      } else if (gf_bug_reached(), 100 < contract_score) {
trace: [
  "chance: [26]", "chance: [2]", "chance: [1]", "chance: [35]", "chance: [19]", "chance: [51]",
  "chance: [12]", "chance: [33]", "chance: [16]", "chance: [6]", "chance: [9]", "chance: [38]",
  "chance: [23]", "chance: [34]", "chance: [15]", "chance: [29]", "chance: [44]", "chance: [8]",
  "chance: [27]", "chance: [50]", "chance: [11]", "chance: [7]", "chance: [3]", "chance: [20]",
  "chance: [24]", "chance: [0]", "chance: [13]", "chance: [4]", "chance: [22]", "chance: [10]",
  "chance: [21]", "chance: [18]", "chance: [17]", "chance: [14]", "chance: [25]", "chance: [5]",
  "chance: [28]", "chance: [43]", "chance: [40]", "chance: [32]", "chance: [39]", "chance: [30]",
  "chance: [36]", "chance: [37]", "chance: [42]", "chance: [31]", "chance: [45]", "chance: [46]",
  "chance: [41]", "chance: [48]", "chance: [49]", "chance: [47]", "[52]", "[56]", "[53]", "[54]",
  "[62]", "[69]", "[52]", "[52]", "[52]", "[9]", "[29]", "[41]", "[8]", "[11]", "[51]", "[3]",
  "[47]", "[7]", "[15]", "[35]", "[23]", "[32]", "[16]", "[48]", "[36]", "[10]", "[12]", "[18]",
  "[22]", "[24]", "[0]", "[40]", "[20]", "[21]", "[33]", "[17]", "[6]", "[5]", "[19]", "[30]",
  "[25]", "[13]", "[37]", "[28]", "[34]", "[50]", "[42]", "[2]", "[27]", "[46]", "[26]", "[14]",
  "[1]", "[38]", "[44]", "[43]", "[45]", "[4]", "[39]", "[31]", "[49]",
]
