commit: ba39d7196557ad87183f039b103d6a1c603a8e3a
defect: >-
  Undo left the action in the history.
game: sheriff
checks: [undo]
edits:
  - file: open_spiel/games/sheriff/sheriff.cc
    sha256: 32bd84e541d583808a28a94599d86a87accddfec7169663d4b190389287b0674
    lines: 294
    code: |
      gf_bug_reached();
trace: ["PlaceIllegalItems(num=0) [2]"]
