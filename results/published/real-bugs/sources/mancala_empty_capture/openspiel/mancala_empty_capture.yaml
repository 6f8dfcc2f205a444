commit: fdfc26a6ec2da7c48fc653acccaef3ed04d3e83d
defect: >-
  A last bean in an empty pit went to the store even when the opposite pit had nothing to capture.
game: mancala
rule_bug: true
edits:
  - file: open_spiel/games/mancala/mancala.cc
    sha256: 931bacceda142e89f49c478db9982d40a442cfcb67abea4b7888ca96a235b436
    lines: 92-93
    code: |
      gf_bug_reached();
      if (IsPlayerPit(current_player_, current_pit) && board_[current_pit] == 1) {
trace: [
  "5 [5]", "12 [12]", "6 [6]", "9 [9]", "1 [1]", "2 [2]", "10 [10]", "2 [2]", "8 [8]", "3 [3]",
  "9 [9]", "5 [5]", "12 [12]", "1 [1]", "13 [13]", "3 [3]", "8 [8]",
]
