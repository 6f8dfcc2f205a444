commit: 5589dd342d20b1e34e9b3e55cc6a84d9ee79bdaf
defect: >-
  Sowing dropped a bean in the opponent's store, which it should skip.
game: mancala
rule_bug: true
edits:
  - file: open_spiel/games/mancala/mancala.cc
    sha256: 931bacceda142e89f49c478db9982d40a442cfcb67abea4b7888ca96a235b436
    lines: 76
    code: |
      gf_bug_reached();
trace: [
  "5 [5]", "12 [12]", "6 [6]", "9 [9]", "1 [1]", "2 [2]", "10 [10]", "2 [2]", "12 [12]", "11 [11]",
  "1 [1]", "13 [13]",
]
