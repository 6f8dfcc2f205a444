commit: 3100235650691d4453ea5ac0448d866c33a59242
defect: >-
  Every double push put an en-passant square in the position's hash, even one that no pawn could
  use. A threefold repetition that began there was missed.
game: chess
rule_bug: true
edits:
  - file: open_spiel/games/chess/chess_board.cc
    sha256: d2c61f5a09e026992db974a502a0b6206baf8322f07be5e4f6696b401778a842
    lines: 1282-1287
    code: |
      gf_bug_reached();
      this->SetEpSquare(ep_square);
trace: [
  "e4 [2426]", "Nf6 [3572]", "Nf3 [3572]", "Ng8 [3137]", "Ng1 [3137]", "Nf6 [3572]", "Nf3 [3572]",
  "Ng8 [3137]", "Ng1 [3137]",
]
