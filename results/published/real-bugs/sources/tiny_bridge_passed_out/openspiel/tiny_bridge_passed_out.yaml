commit: e840b9d89b2c194917b7495c27e640e772ad3093
defect: >-
  A deal that all four players passed was played out and scored as if it had a contract. In today's
  code the missing declarer then fails a check.
game: tiny_bridge_4p
edits:
  - file: open_spiel/games/tiny_bridge/tiny_bridge.cc
    sha256: 97ac45465c95c3cce07d32e832a58f8c1aaa3d2af384f101c9ebc01859be429c
    lines: 350
    code: |
      gf_bug_reached();
trace: [
  "chance: SASK [27]", "chance: HKHJ [1]", "chance: SQHQ [11]", "chance: SJHA [9]", "Pass [0]",
  "Pass [0]", "Pass [0]", "Pass [0]",
]
