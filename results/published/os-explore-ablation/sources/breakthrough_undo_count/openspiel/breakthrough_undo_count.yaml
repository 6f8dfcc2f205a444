commit: 5e6138f2fbd649603e4ff73ec239289e94e85765
defect: >-
  Undoing a capture gave the piece back to the wrong side's count. It shows when a side is down to
  its last pieces, and the count reaches zero too soon.
game: breakthrough(rows=6,columns=5)
checks: [undo]
edits:
  - file: open_spiel/games/breakthrough/breakthrough.cc
    sha256: 0fab3259ce337e6523cea10486a54dc9c6eb527b5de28546d15928103bdfda9b
    lines: 368
    code: |
      gf_bug_reached();
      ++pieces_[kWhitePlayerId];
  - file: open_spiel/games/breakthrough/breakthrough.cc
    sha256: 0fab3259ce337e6523cea10486a54dc9c6eb527b5de28546d15928103bdfda9b
    lines: 372
    code: |
      gf_bug_reached();
      ++pieces_[kBlackPlayerId];
trace: [
  "d5d4 [98]", "a2b3 [250]", "a5a4 [62]", "b3c4 [202]", "b5c4* [77]", "b2a3 [258]", "a6a5 [2]",
  "c1b2 [330]", "e5e4 [110]", "c2d3 [274]", "e4d3* [169]", "d1c2 [342]", "d3e2* [221]",
  "c2b3 [270]", "c4b3* [145]", "d2c3 [282]", "d4c3* [157]", "a3b4 [190]", "a5b4* [65]",
  "b1c2 [322]", "b3c2* [197]", "b2a3 [258]", "b4a3* [133]", "a1b2 [310]", "a3b2* [185]",
]
