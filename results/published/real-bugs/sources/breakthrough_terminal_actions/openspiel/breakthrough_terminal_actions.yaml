commit: ca9c54eb2d145f57f67279d642146b1616e72794
defect: >-
  LegalActions() of a finished game went on to look for the pieces of the terminal player, and
  aborted. The same commit mended other games.
game: breakthrough
checks: [turns]
edits:
  - file: open_spiel/games/breakthrough/breakthrough.cc
    sha256: 0fab3259ce337e6523cea10486a54dc9c6eb527b5de28546d15928103bdfda9b
    lines: 221
    code: |
      gf_bug_reached();
trace: [
  "h7g6 [180]", "d2e3 [622]", "d7d6 [134]", "e1d2 [726]", "d6e5 [232]", "g2f3 [654]", "e5d4 [336]",
  "d2d3 [620]", "d4e3* [425]", "c1d2 [706]", "e3f2* [533]", "f3g4 [550]", "f2e1 [636]",
]
