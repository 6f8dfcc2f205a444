commit: f7fa52222b3115dd0f01680db866798c2e20d478
defect: >-
  A small board that a player chose freely was not told whose turn it was, so it could get the
  opponent's mark.
game: ultimate_tic_tac_toe
rule_bug: true
edits:
  - file: open_spiel/games/ultimate_tic_tac_toe/ultimate_tic_tac_toe.cc
    sha256: 153f7fb6d78f8b4be75a345e1d1fd6246d446208d11bdedd547066d6ec687b2b
    lines: 73-75
    code: |
      gf_bug_reached();
trace: [
  "[7]", "[6]", "[7]", "[2]", "[1]", "[0]", "[2]", "[2]", "[6]", "[0]", "[3]", "[1]", "[4]", "[3]",
  "[7]", "[7]", "[1]", "[1]", "[2]", "[8]", "[3]", "[3]", "[0]", "[8]", "[5]", "[0]", "[0]", "[7]",
  "[3]", "[2]", "[7]", "[8]", "[4]", "[8]", "[2]", "[5]", "[7]",
]
