commit: 5eb16890c87e8c5248954ab432557e611e536702
defect: >-
  The responder's information tensor read the chip lists of a pass, which has none.
game: colored_trails
checks: [information-state]
edits:
  - file: open_spiel/games/colored_trails/colored_trails.cc
    sha256: c3fb4717edbe40d9384a6e01d0f57c2f28fe45c47946ab02a98b00272b8cc8ba
    lines: 458-464
    code: |
      gf_bug_reached();
      auto& proposal = proposals_[p];
      chips_ptrs[0] = &proposal.giving;
      chips_ptrs[1] = &proposal.receiving;
trace: [
  "chance: Chance outcome 8 [8]", "Proposer 0: Pass trade. [93122]", "Proposer 1: DD for BE [8169]",
]
