commit: 99a297570ae918b690cd92410e051dee2bb7334c
defect: >-
  Undo reversed the direction of the last step, even if the left wall had stopped that step.
game: deep_sea
checks: [undo]
edits:
  - file: open_spiel/games/deep_sea/deep_sea.cc
    sha256: ebb164b8a3f127d19406084f8ddd9fefd85fa0abfb15bd9f41c52f359119b653
    lines: 156-158
    code: |
      gf_bug_reached();
      const bool went_right = direction_history_.back();
  - file: open_spiel/games/deep_sea/deep_sea.cc
    sha256: ebb164b8a3f127d19406084f8ddd9fefd85fa0abfb15bd9f41c52f359119b653
    lines: 162-171
    code: |
      player_row_ -= 1;
      player_col_ += went_right ? -1 : 1;
trace: ["LEFT [0]"]
