commit: 7a56efc9464dbd8db0bb1dff7b4751465b286de8
defect: >-
  Two loops over the cards read one element past the end of an array inside the state.
game: skat
edits:
  - file: open_spiel/games/skat/skat.cc
    sha256: 33879c3a243a34278ae84d52d7d06d1de0d965b8331743e14a7f6dcc1eb35bee
    lines: 421
    code: |
      gf_bug_reached();
      for (int card = 0; card < kNumCards + 1; ++card) {
  - file: open_spiel/games/skat/skat.cc
    sha256: 33879c3a243a34278ae84d52d7d06d1de0d965b8331743e14a7f6dcc1eb35bee
    lines: 431
    code: |
      for (int card = 0; card < kNumCards + 1; ++card) {
trace: [
  "chance: [26]", "chance: [22]", "chance: [28]", "chance: [8]", "chance: [4]", "chance: [1]",
  "chance: [10]", "chance: [7]", "chance: [20]", "chance: [2]", "chance: [13]", "chance: [6]",
  "chance: [15]", "chance: [16]", "chance: [25]", "chance: [24]", "chance: [27]", "chance: [23]",
  "chance: [3]", "chance: [29]", "chance: [11]", "chance: [0]", "chance: [9]", "chance: [31]",
  "chance: [17]", "chance: [14]", "chance: [5]", "chance: [30]", "chance: [12]", "chance: [21]",
  "chance: [19]", "chance: [18]", "[35]",
]
