commit: 0bfcf5aa616bc8f63020d441127046aead7cf473
defect: >-
  The die's outcomes were numbered from 1, so the last one equalled MaxChanceOutcomes().
game: pig
checks: [action-range]
edits:
  - file: open_spiel/games/pig/pig.cc
    sha256: 66336f3f0fd80ede3d48723985f48929c6d107de7af2651b06203159d30823dd
    lines: 194
    code: |
      if (const int face = move; face == 1) {
  - file: open_spiel/games/pig/pig.cc
    sha256: 66336f3f0fd80ede3d48723985f48929c6d107de7af2651b06203159d30823dd
    lines: 201
    code: |
      turn_total_ += move;
  - file: open_spiel/games/pig/pig.cc
    sha256: 66336f3f0fd80ede3d48723985f48929c6d107de7af2651b06203159d30823dd
    lines: 236-238
    code: |
      gf_bug_reached();
      for (int face = 1; face <= dice_outcomes_; ++face) {
        outcomes.emplace_back(face, 1.0 / dice_outcomes_);
      }
trace: ["roll [0]"]
