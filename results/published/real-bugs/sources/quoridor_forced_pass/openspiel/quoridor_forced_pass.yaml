commit: 7271cbfb95bd113c6719d0e2ab5f73b853c0ea3e
defect: >-
  A pawn that is boxed in must pass by staying where it is, and that failed the check that its
  square is empty. In today's game the pass works only on b2.
game: quoridor(players=4)
edits:
  - file: open_spiel/games/quoridor/quoridor.cc
    sha256: 9ea93330cd85b05ba0cc138d472455f0cf95cf245b9d55b3574741383d440cd5
    lines: 616-620
    code: |
      if (board_[move.xy] == current_player_) gf_bug_reached();
      SPIEL_CHECK_TRUE(board_[move.xy] == kPlayerNone);
trace: [
  "[34]", "[38]", "[34]", "[201]", "[2]", "[38]", "[34]", "[97]", "[2]", "[2]", "[34]", "[9]",
  "[2]", "[2]", "[70]", "[15]", "[2]", "[2]", "[231]", "[29]", "[2]", "[251]", "[83]", "[47]",
  "[2]", "[269]", "[1]", "[115]", "[2]", "[65]", "[53]", "[179]", "[61]", "[161]", "[19]", "[77]",
  "[245]", "[171]", "[209]", "[239]", "[263]", "[155]", "[259]", "[34]", "[197]", "[207]", "[221]",
  "[38]", "[147]", "[235]", "[133]", "[34]", "[11]", "[189]", "[103]", "[70]", "[167]", "[105]",
  "[36]",
]
