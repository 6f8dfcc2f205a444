commit: 23e0bf9f52efa6409f379d626ad52abc76585bbd
defect: >-
  A cell's name took its column modulo the number of rows, so on an oblong board two cells had one
  name.
game: hex(num_cols=5,num_rows=4)
checks: [action-string]
edits:
  - file: open_spiel/games/hex/hex.cc
    sha256: 6467591984191128055f37eecaf801a45983381fd525524bfbb3be5cbf7e7056
    lines: 299
    code: |
      gf_bug_reached();
      const int row = static_cast<int>(action_id) % num_rows_;
trace: []
