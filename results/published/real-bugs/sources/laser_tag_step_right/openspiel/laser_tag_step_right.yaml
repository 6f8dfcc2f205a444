commit: 33f98d5ce4dcdbf21641795f86c5aef81bc05500
defect: >-
  The list of movements named the step to the left twice, and left out the step to the right.
game: laser_tag
rule_bug: true
edits:
  - file: open_spiel/games/laser_tag/laser_tag.cc
    sha256: 84b45e601e523f644445768373b5d80356631ca8c4018eaafa1e68b79d3ea4b4
    lines: 261-264
    code: |
      } else if (gf_bug_reached(), move == kStepLeft || move == kForwardLeft ||
                 move == kForwardRight || move == kBackwardMove || move == kForwardMove) {
trace: [
  "chance: (spawned at location #3) [5]", "chance: (spawned at location #2) [4]",
  "left turn [0] | move forward [2]", "chance: (A's action first) [0]",
  "right turn [1] | move backward [3]", "chance: (A's action first) [0]",
  "left turn [0] | step left [4]", "chance: (A's action first) [0]", "left turn [0] | fire [9]",
  "chance: (B's action first) [1]", "fire [9] | step forward and right turn [8]",
  "chance: (A's action first) [0]", "move forward [2] | step right [5]",
  "chance: (A's action first) [0]", "right turn [1] | move backward [3]",
  "chance: (B's action first) [1]", "fire [9] | step left [4]", "chance: (A's action first) [0]",
]
