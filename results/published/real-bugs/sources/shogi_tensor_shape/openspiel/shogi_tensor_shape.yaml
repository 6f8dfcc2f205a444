commit: 8c57ee3060f3b515537f37b0fe43bd7c113298ac
defect: >-
  The observation tensor was declared with 34 planes, fewer than were written.
game: shogi
checks: [observation]
edits:
  - file: open_spiel/games/shogi/shogi.h
    sha256: d981033644801977c9366ae634379c3450c20cb519111f0bc3d92f5a177d1f67
    lines: 58-62
    code: |
      gf_bug_reached();
      static const std::vector<int> shape = {34, kBoardSize, kBoardSize};
trace: []
