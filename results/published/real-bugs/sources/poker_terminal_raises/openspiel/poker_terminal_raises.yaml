commit: 3a7bb5c9c86e3d0e4dc9481be530dcb96048f73b
defect: >-
  With no betting abstraction, raises were still listed as legal at the showdown.
game: universal_poker(bettingAbstraction=fullgame)
checks: [turns]
edits:
  - file: open_spiel/games/universal_poker/universal_poker.cc
    sha256: 5ae7f53979becac11d1ddf76998d6656cf38e69e95a1d35e2e2f7ca6c42732c1
    lines: 895-897
    code: |
      gf_bug_reached();
trace: [
  "chance: player=-1 move=Deal 2d [1]", "chance: player=-1 move=Deal 6h [18]",
  "player=0 move=Bet910 [910]", "player=1 move=Call [1]", "chance: player=-1 move=Deal 4c [8]",
  "player=0 move=Bet1042 [1042]", "player=1 move=Bet1187 [1187]", "player=0 move=Call [1]",
]
