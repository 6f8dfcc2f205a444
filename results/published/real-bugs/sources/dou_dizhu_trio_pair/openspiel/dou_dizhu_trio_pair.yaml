commit: 12e4474ef2a8745a6980e8d4a590d572823f1609
defect: >-
  A trio with a pair was numbered with the stride of a trio with a single card, though jokers make
  no pair. The high trios ran into the ids of the airplanes.
game: dou_dizhu
edits:
  - file: open_spiel/games/dou_dizhu/dou_dizhu_utils.cc
    sha256: 02c56d2a224ed8bec62d4537aab4acb9f6e26a7f90e83cde477d54df9ba6ffaa
    lines: 398
    code: |
      const int num_kickers = kNumRanks - 1;
  - file: open_spiel/games/dou_dizhu/dou_dizhu_utils.cc
    sha256: 02c56d2a224ed8bec62d4537aab4acb9f6e26a7f90e83cde477d54df9ba6ffaa
    lines: 592
    code: |
      {
        gf_bug_reached();
        action += (kNumRanks - 1) * trio_rank;
      }
trace: [
  "chance: [32]", "chance: [82]", "chance: [53]", "chance: [94]", "chance: [104]", "chance: [99]",
  "chance: [73]", "chance: [89]", "chance: [58]", "chance: [64]", "chance: [92]", "chance: [78]",
  "chance: [90]", "chance: [76]", "chance: [62]", "chance: [66]", "chance: [84]", "chance: [97]",
  "chance: [103]", "chance: [102]", "chance: [91]", "chance: [72]", "chance: [57]", "chance: [77]",
  "chance: [68]", "chance: [70]", "chance: [75]", "chance: [86]", "chance: [79]", "chance: [61]",
  "chance: [80]", "chance: [96]", "chance: [65]", "chance: [55]", "chance: [100]", "chance: [60]",
  "chance: [51]", "chance: [69]", "chance: [85]", "chance: [81]", "chance: [63]", "chance: [67]",
  "chance: [54]", "chance: [52]", "chance: [93]", "chance: [98]", "chance: [59]", "chance: [88]",
  "chance: [101]", "chance: [83]", "chance: [74]", "chance: [87]", "[2]", "[3]", "[485]",
]
