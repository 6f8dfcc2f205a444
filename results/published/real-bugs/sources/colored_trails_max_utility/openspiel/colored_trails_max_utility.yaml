commit: f0ed24192282965ecc0001caf33e2bb2dd05e3d9
defect: >-
  MaxUtility() counted one full hand of chips, and so left out the gain from a lopsided trade.
game: colored_trails
checks: [returns]
edits:
  - file: open_spiel/games/colored_trails/colored_trails.h
    sha256: bdf58fcbce39579c32fc10871d97d77cb0ed2fcf2803844185e75420a6b21c71
    lines: 221-223
    code: |
      gf_bug_reached();
      const int one_hand = kNumChipsUpperBound;
      return one_hand * kLeftoverChipScore;
trace: [
  "chance: Chance outcome 5 [5]", "Proposer 0: D for ACCCEEE [64156]",
  "Proposer 1: DD for ACC [13241]", "Deal: trade with proposer 0 [93120]",
]
