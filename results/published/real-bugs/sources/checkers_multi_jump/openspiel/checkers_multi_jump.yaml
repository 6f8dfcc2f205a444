commit: 6a38b0ea7ca6662844c981bc4398739746858aa9
defect: >-
  A chain of captures could be continued with a different piece.
game: checkers
rule_bug: true
edits:
  - file: open_spiel/games/checkers/checkers.cc
    sha256: 7314eb67d61278dc97b01564f418650acdbcd75c3513c85ffee30f595e7d9bb4
    lines: 400-413
    code: |
      gf_bug_reached();
trace: [
  "c3d4 [338]", "b6a5 [142]", "a3b4 [322]", "a5c3 [197]", "d2b4 [409]", "d6c5 [158]", "d4b6 [281]",
  "c7a5 [87]", "a5c3 [197]", "b2d4 [395]", "f6e5 [174]", "d4f6 [283]", "e7g5 [101]", "e3d4 [352]",
  "d8c7 [30]", "a1b2 [450]", "a7b6 [68]", "g3f4 [368]", "g5e3 [247]", "h2g3 [440]", "b6c5 [140]",
  "d4b6 [281]",
]
