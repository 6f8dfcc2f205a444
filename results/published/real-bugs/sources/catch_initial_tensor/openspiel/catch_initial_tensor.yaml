commit: aa13ad92fe956118556ce9e25fb4087758f755cd
defect: >-
  Before the ball is dropped its position is -1, which the observation tensor used as an index.
game: catch
checks: [observation]
edits:
  - file: open_spiel/games/catch/catch.cc
    sha256: b0b49ad6b60ccdac388a89c85ff9eb1b11509bae865df196b0542799a03e72d0
    lines: 250-253
    code: |
      gf_bug_reached();
      values[ball_col_ + num_columns_ * ball_row_] = 1;
      values[paddle_col_ + num_columns_ * (num_rows_ - 1)] = 1;
trace: []
