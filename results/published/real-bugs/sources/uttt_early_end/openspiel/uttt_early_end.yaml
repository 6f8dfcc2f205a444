commit: e916d58200abf78458d0134473ba62c7650894fa
defect: >-
  The game was drawn as soon as any one small board was finished, and not when all were.
game: ultimate_tic_tac_toe
rule_bug: true
edits:
  - file: open_spiel/games/ultimate_tic_tac_toe/ultimate_tic_tac_toe.cc
    sha256: 153f7fb6d78f8b4be75a345e1d1fd6246d446208d11bdedd547066d6ec687b2b
    lines: 62-64
    code: |
      gf_bug_reached();
      for (const auto& board : local_states_) {
        if (board->IsTerminal()) return true;
      }
      return false;
trace: [
  "Choose local board 7 [7]", "Local board 7: x(2,0) [6]", "Local board 6: o(2,1) [7]",
  "Local board 7: x(2,1) [7]", "Local board 7: o(1,0) [3]", "Local board 3: x(0,2) [2]",
  "Local board 2: o(2,1) [7]", "Local board 7: x(2,2) [8]",
]
