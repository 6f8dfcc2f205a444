commit: 3f5c3007378ba4b47a34345e9fa5541a50196d76
defect: >-
  The test that a line fits on the board asked for one cell too many, so a line that ended at the
  edge did not win.
game: connect_four
rule_bug: true
edits:
  - file: open_spiel/games/connect_four/connect_four.cc
    sha256: 979ebe791b35f9a61a269c4280f1cbf14c0a6685088a5f7cd31acd68ecf07f9e
    lines: 174-177
    code: |
      gf_bug_reached();
      const int past_row = row + x_in_row * drow, past_col = col + x_in_row * dcol;
      if (past_row < 0 || past_row >= game.rows()) return false;
      if (past_col < 0 || past_col >= game.cols()) return false;
trace: ["x2 [2]", "o5 [5]", "x1 [1]", "o6 [6]", "x6 [6]", "o4 [4]", "x6 [6]", "o3 [3]"]
