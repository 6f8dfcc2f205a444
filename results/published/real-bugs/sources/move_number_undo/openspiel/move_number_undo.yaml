commit: 8f10aa5386516ccd1722917f5db644c516a6ec96
defect: >-
  Undo did not lower the move number. The same commit mended thirteen other games.
game: breakthrough
checks: [undo]
edits:
  - file: open_spiel/games/breakthrough/breakthrough.cc
    sha256: 0fab3259ce337e6523cea10486a54dc9c6eb527b5de28546d15928103bdfda9b
    lines: 376
    code: |
      gf_bug_reached();
trace: ["h7g6 [180]"]
