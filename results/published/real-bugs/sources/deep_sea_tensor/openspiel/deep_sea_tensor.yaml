commit: 260ec7318a1b18f7e3db0bb9129cb8e5ce1a4e87
defect: >-
  In the final state the diver is below the last row, and was marked past the end of the observation
  tensor.
game: deep_sea
checks: [observation]
edits:
  - file: open_spiel/games/deep_sea/deep_sea.cc
    sha256: ebb164b8a3f127d19406084f8ddd9fefd85fa0abfb15bd9f41c52f359119b653
    lines: 147-148
    code: |
      gf_bug_reached();
      values[player_col_ + size_ * player_row_] = 1;
trace: ["RIGHT [1]", "RIGHT [1]", "RIGHT [1]", "LEFT [0]", "LEFT [0]"]
