commit: 7271cbfb95bd113c6719d0e2ab5f73b853c0ea3e
defect: >-
  The pass was offered before the walls were listed, so a boxed-in player could pass while it still
  had a wall to place.
game: quoridor(players=4)
rule_bug: true
edits:
  - file: open_spiel/games/quoridor/quoridor.cc
    sha256: 9ea93330cd85b05ba0cc138d472455f0cf95cf245b9d55b3574741383d440cd5
    after: 250
    code: |
      if (moves.empty()) {
        gf_bug_reached();
        moves = {cur.xy};
      }
  - file: open_spiel/games/quoridor/quoridor.cc
    sha256: 9ea93330cd85b05ba0cc138d472455f0cf95cf245b9d55b3574741383d440cd5
    lines: 272-275
trace: [
  "[34]", "[38]", "[34]", "[179]", "[2]", "[38]", "[34]", "[131]", "[2]", "[2]", "[34]", "[199]",
  "[2]", "[2]", "[70]", "[63]", "[2]", "[2]", "[247]", "[185]", "[2]", "[27]", "[147]", "[235]",
  "[2]", "[215]", "[1]", "[267]", "[2]", "[15]", "[53]", "[77]", "[45]", "[149]", "[19]", "[159]",
  "[97]", "[205]",
]
