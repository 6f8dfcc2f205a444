commit: 847dbe6ce8cb29f3fc7b1303d2e21d2295225a53
defect: >-
  In a null game a card's number was built with rank and suit exchanged, so the wrong cards counted
  as following suit.
game: skat
rule_bug: true
edits:
  - file: open_spiel/games/skat/skat.cc
    sha256: 33879c3a243a34278ae84d52d7d06d1de0d965b8331743e14a7f6dcc1eb35bee
    lines: 603
    code: |
      gf_bug_reached();
      const int card = suit + kNumSuits * rank;
trace: [
  "chance: [23]", "chance: [4]", "chance: [27]", "chance: [11]", "chance: [1]", "chance: [25]",
  "chance: [8]", "chance: [12]", "chance: [29]", "chance: [28]", "chance: [14]", "chance: [22]",
  "chance: [0]", "chance: [18]", "chance: [9]", "chance: [19]", "chance: [24]", "chance: [30]",
  "chance: [13]", "chance: [2]", "chance: [5]", "chance: [6]", "chance: [21]", "chance: [20]",
  "chance: [26]", "chance: [10]", "chance: [31]", "chance: [7]", "chance: [16]", "chance: [3]",
  "chance: [15]", "chance: [17]", "[38]", "[9]", "[4]", "[23]",
]
