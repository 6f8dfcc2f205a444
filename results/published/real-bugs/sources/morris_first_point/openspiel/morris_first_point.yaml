commit: 4d47ca96aecfbd2df918b4e9acbc5ffb94f6eb46
defect: >-
  Point 0 was taken for a missing neighbour, so no man could slide to that corner.
game: nine_mens_morris
rule_bug: true
edits:
  - file: open_spiel/games/nine_mens_morris/nine_mens_morris.cc
    sha256: f78df2653406ca2e50f18964db5a2378833349487e62a2f1e0409540b83fc306
    after: 196
    code: |
      gf_bug_reached();
      if (np == 0) continue;
trace: [
  "Point 19 [19]", "Point 16 [16]", "Point 21 [21]", "Point 6 [6]", "Point 3 [3]", "Point 1 [1]",
  "Point 8 [8]", "Point 5 [5]", "Point 15 [15]", "Point 2 [2]", "Point 10 [10]", "Point 7 [7]",
  "Point 12 [12]", "Point 13 [13]", "Point 20 [20]", "Point 18 [18]", "Point 22 [22]",
  "Point 17 [17]", "Move 3 -> 4 [100]",
]
