commit: 4e01ce81c4594ecc920cd27f17cc18dde0ffb436
defect: >-
  When listing moves, a neighbouring cell was read before the test that it is on the board.
game: clobber
edits:
  - file: open_spiel/games/clobber/clobber.cc
    sha256: 7358836bc3242aa25fe419733b3f76d4a92f62af945fea202a91024b72f78ce2
    lines: 272-273
    code: |
      gf_bug_reached();
      const CellState adjacent_state = board_[adjacent_column + columns_ * adjacent_row];
      if (InBounds(adjacent_row, adjacent_column)) {
trace: []
