commit: e80977549fffa437b941244a77d141b912c5adce
defect: >-
  Before the end of a game, Returns() had two entries however many players there were.
game: kuhn_poker(players=3)
checks: [rewards]
edits:
  - file: open_spiel/games/kuhn_poker/kuhn_poker.cc
    sha256: e3d4a3d73df8ed60c3c3cbcb2bc4e514d2ab47e931123cb4031302bbf5a21f33
    lines: 274
    code: |
      gf_bug_reached();
      return std::vector<double>(2);
trace: ["chance: Deal:3 [3]", "chance: Deal:2 [2]", "chance: Deal:1 [1]"]
