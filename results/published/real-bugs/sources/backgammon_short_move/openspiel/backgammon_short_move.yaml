commit: 9a1cad49100d6dbb625d678c058dffdce4ad0490
defect: >-
  Encoding a turn read two checker moves, even when the dice allowed only one.
game: backgammon
edits:
  - file: open_spiel/games/backgammon/backgammon.cc
    sha256: ab5d3321577d34728dd9b7d520431b62f9dfc40b617ea820056bc15e194a20d7
    lines: 566-567
    code: |
      gf_bug_reached();
      int pos2 = moves[1].pos;
      if (moves.size() >= 2) {
trace: [
  "chance: chance outcome 27 O starts, (roll: 64) [27]", "1297 - 24/20 24/18 [1297]",
  "chance: chance outcome 33 (roll: 44) [33]", "401 - 13/9/5* [401]", "484 - 8/4 6/2 [484]",
  "chance: chance outcome 33 (roll: 44) [33]", "336 - Bar/21* 13/9 [336]", "454 - 18/14 13/9 [454]",
  "chance: chance outcome 28 (roll: 56) [28]", "700 - Bar/20 24/18 [700]",
  "chance: chance outcome 1 (roll: 21) [1]", "135 - 6/5* 6/4 [135]",
  "chance: chance outcome 33 (roll: 44) [33]", "492 - Bar/21* 6/2 [492]", "16 - 24/20* 8/4* [16]",
  "chance: chance outcome 23 (roll: 63) [23]",
]
