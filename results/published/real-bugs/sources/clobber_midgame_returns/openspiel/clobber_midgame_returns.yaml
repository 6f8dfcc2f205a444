commit: 0f9623e869e69b536ddee626cd17972d408dd3de
defect: >-
  An unfinished game had the returns of a win for the second player.
game: clobber
checks: [rewards]
edits:
  - file: open_spiel/games/clobber/clobber.cc
    sha256: 7358836bc3242aa25fe419733b3f76d4a92f62af945fea202a91024b72f78ce2
    lines: 369-375
    code: |
      gf_bug_reached();
      const double first = outcome_ == 0 ? 1 : -1;
      return {first, -first};
trace: []
