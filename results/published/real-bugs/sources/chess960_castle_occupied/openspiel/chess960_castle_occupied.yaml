commit: 0bcd35c7b8e0934202096241d2fce0e1ee849afd
defect: >-
  Castling did not test the squares on which the king and the rook land, so it could wipe out a
  piece of their own side.
game: chess(chess960=true)
rule_bug: true
edits:
  - file: open_spiel/games/chess/chess_board.cc
    sha256: d2c61f5a09e026992db974a502a0b6206baf8322f07be5e4f6696b401778a842
    lines: 1489-1497
    code: |
      gf_bug_reached();
trace: ["chance: ChanceNodeOutcome_786 [786]"]
