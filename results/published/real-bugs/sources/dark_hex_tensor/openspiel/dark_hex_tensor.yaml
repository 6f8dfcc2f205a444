commit: 9ef0845aa296bf419539de630042ee12fe1bb938
defect: >-
  When turn counts are revealed, both tensors were written one slot past their end in a game of the
  greatest length.
game: dark_hex(obstype=reveal-numturns)
checks: [information-state, observation]
edits:
  - file: open_spiel/games/dark_hex/dark_hex.cc
    sha256: 9a976e8732764f03ba62f7f83b2935dc455ef2cf90895104b5da3001ed5aecd1
    lines: 262
    code: |
      gf_bug_reached();
      values[offset + num_cells_ + 2] = 1;
  - file: open_spiel/games/dark_hex/dark_hex.cc
    sha256: 9a976e8732764f03ba62f7f83b2935dc455ef2cf90895104b5da3001ed5aecd1
    lines: 348
    code: |
      gf_bug_reached();
      return {longest_sequence_ + kCellStates * num_cells_};
trace: [
  "c2 [5]", "c3 [8]", "b3 [7]", "a1 [0]", "a2 [3]", "c2 [5]", "b3 [7]", "a2 [3]", "b2 [4]",
  "b1 [1]", "b1 [1]", "a3 [6]", "c3 [8]", "a3 [6]", "b2 [4]", "a1 [0]", "c1 [2]",
]
