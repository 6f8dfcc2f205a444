commit: 052d88ca99063834cf8fe70bec3a1bdaa2d5ed45
defect: >-
  The observation tensor had no slot for the last time step, and demanded a position that the first
  state lacks.
game: mfg_crowd_modelling
checks: [observation]
edits:
  - file: open_spiel/games/mfg/crowd_modelling.cc
    sha256: f450c96c86c9ca06fe95e65fdf116ef3e51ca82d6fa9b65047faf64336d74449
    lines: 207
    code: |
      gf_bug_reached();
      SPIEL_CHECK_TRUE(x_ >= 0);
  - file: open_spiel/games/mfg/crowd_modelling.cc
    sha256: f450c96c86c9ca06fe95e65fdf116ef3e51ca82d6fa9b65047faf64336d74449
    lines: 210-211
    code: |
      SPIEL_CHECK_TRUE(t_ < horizon_);
  - file: open_spiel/games/mfg/crowd_modelling.cc
    sha256: f450c96c86c9ca06fe95e65fdf116ef3e51ca82d6fa9b65047faf64336d74449
    lines: 239-240
    code: |
      return {horizon_ + size_};
trace: []
