commit: 0f9623e869e69b536ddee626cd17972d408dd3de
defect: >-
  Before the joint move, Returns() was empty, where each player should have a zero.
game: blotto
checks: [rewards]
edits:
  - file: open_spiel/games/blotto/blotto.cc
    sha256: e92ee6d11d8155741bb9eabc30f38af0767a9f1a60b50eb38c7fe2b2c341d7ee
    lines: 153
    code: |
      gf_bug_reached();
      return this->returns_;
trace: []
