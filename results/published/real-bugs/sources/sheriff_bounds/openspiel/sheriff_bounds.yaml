commit: 30406a54e57ba2dc2efe32d85c8deed78d314b93
defect: >-
  The utility bounds covered the smuggler's payoffs alone, and the sheriff's could lie outside them.
game: sheriff
checks: [returns]
edits:
  - file: open_spiel/games/sheriff/sheriff.cc
    sha256: 32bd84e541d583808a28a94599d86a87accddfec7169663d4b190389287b0674
    lines: 370-372
    code: |
      gf_bug_reached();
      return -std::max<double>(conf.item_penalty * conf.max_items, conf.max_bribe);
  - file: open_spiel/games/sheriff/sheriff.cc
    sha256: 32bd84e541d583808a28a94599d86a87accddfec7169663d4b190389287b0674
    lines: 376-378
    code: |
      gf_bug_reached();
      return std::max<double>(conf.item_value * conf.max_items, conf.sheriff_penalty);
trace: [
  "PlaceIllegalItems(num=3) [5]", "Bribe(amount=2) [8]",
  "InspectionFeedback(will_inspect=True) [1]", "Bribe(amount=1) [7]",
  "InspectionFeedback(will_inspect=False) [0]", "Bribe(amount=0) [6]",
  "InspectionFeedback(will_inspect=False) [0]", "Bribe(amount=0) [6]",
  "InspectionFeedback(will_inspect=True) [1]",
]
