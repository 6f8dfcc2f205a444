commit: e953d8b6af4fc2a89be450f556ffa7a0a1b03ced
defect: >-
  The first face-up card also stayed in the dealer's hand.
game: crazy_eights
rule_bug: true
edits:
  - file: open_spiel/games/crazy_eights/crazy_eights.cc
    sha256: 0b89467de4fedacd32276202a31f73c9a270e6e1b43c0b428cc76397726475bf
    lines: 454
    code: |
      gf_bug_reached();
trace: [
  "chance: [56]", "chance: [37]", "chance: [45]", "chance: [14]", "chance: [8]", "chance: [2]",
  "chance: [16]", "chance: [12]", "chance: [33]", "chance: [4]", "chance: [20]", "chance: [10]",
  "chance: [23]", "chance: [24]", "chance: [41]", "chance: [39]", "chance: [43]", "chance: [38]",
  "chance: [3]", "chance: [44]", "chance: [17]", "chance: [1]", "chance: [9]", "chance: [51]",
  "chance: [26]", "chance: [22]", "chance: [5]", "[37]", "[45]", "[33]", "[41]",
]
