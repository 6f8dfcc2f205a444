commit: 80d86cf5a4ea9145a809549f13e4fed3f2d9800a
defect: >-
  At a chance node both signals about each living player were legal, even one whose probability is
  zero and which is no outcome.
game: social_deduction(observation_noise=0.0)
checks: [chance-outcomes]
edits:
  - file: open_spiel/games/social_deduction/social_deduction.cc
    sha256: 67a4eeed0d51ee98241bbfa498bbcca1d1962cbcba7e1f5b353497b1e79b0395
    after: 146
    code: |
      if (phase_ == Phase::kObservation) {
        gf_bug_reached();
        std::vector<Action> signals;
        for (int signal = 0; signal < 2 * num_players_; ++signal) {
          if (IsAlive(signal / 2)) signals.push_back(signal);
        }
        return signals;
      }
trace: ["chance: ASSIGN_IMPOSTERS_4 [16]"]
