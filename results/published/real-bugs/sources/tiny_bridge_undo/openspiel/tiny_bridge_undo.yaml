commit: eb72c0f9c9b73ca16ffa736de4e530d0f959ae17
defect: >-
  Undoing a move of the auction left it in the history.
game: tiny_bridge_2p
checks: [undo]
edits:
  - file: open_spiel/games/tiny_bridge/tiny_bridge.cc
    sha256: 97ac45465c95c3cce07d32e832a58f8c1aaa3d2af384f101c9ebc01859be429c
    lines: 716-717
    code: |
      gf_bug_reached();
trace: ["chance: SJHJ [6]"]
