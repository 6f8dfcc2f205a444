commit: c51f4d030d6faa0e107d130db8f284d5957900d4
defect: >-
  The search for two tiles to merge looked past the edge. It read outside the board, and could keep
  a lost game going.
game: 2048
edits:
  - file: open_spiel/games/twenty_forty_eight/2048.cc
    sha256: 2b482ba8e4c9ab200e6aa1f4b858bffc83f63a56afc6689ea66162fddca1b4ae
    lines: 142
    code: |
      gf_bug_reached();
      const int other = board_[(r + vector.row) * kColumns + c + vector.column].value;
trace: ["chance: 2 added to row 4, column 2 [26]"]
