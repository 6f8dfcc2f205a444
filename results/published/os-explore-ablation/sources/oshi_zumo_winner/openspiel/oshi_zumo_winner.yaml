commit: d5f1cbfc54a70f69822df1b442f9efced0819dc3
defect: >-
  The player who pushed the wrestler off the field lost, and should have won.
game: oshi_zumo(size=15)
rule_bug: true
edits:
  - file: open_spiel/games/oshi_zumo/oshi_zumo.cc
    sha256: 36b7629e9f0bb12c5288f85504e3922efe7c8120bb92c5b1b8f26fa5f22feacc
    lines: 109-113
    code: |
      gf_bug_reached();
      if (wrestler_pos_ == 0) winner_ = 0;
      if (wrestler_pos_ == 2 * (size_ + 1)) winner_ = 1;
trace: [
  "[1] | [0]", "[1] | [0]", "[1] | [0]", "[1] | [0]", "[1] | [0]", "[1] | [0]", "[1] | [0]",
  "[1] | [0]", "[1] | [0]", "[1] | [0]", "[1] | [0]", "[1] | [0]", "[1] | [0]", "[1] | [0]",
  "[1] | [0]", "[1] | [0]",
]
