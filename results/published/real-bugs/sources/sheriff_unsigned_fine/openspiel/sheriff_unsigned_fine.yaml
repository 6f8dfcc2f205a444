commit: 30406a54e57ba2dc2efe32d85c8deed78d314b93
defect: >-
  The fine of a smuggler who is caught negated an unsigned count, which made it a gain of billions.
game: sheriff
checks: [returns]
edits:
  - file: open_spiel/games/sheriff/sheriff.cc
    sha256: 32bd84e541d583808a28a94599d86a87accddfec7169663d4b190389287b0674
    lines: 183-184
    code: |
      gf_bug_reached();
      const uint32_t lost = 0u - num_illegal_items;
      return {conf.item_penalty * lost, conf.item_penalty * num_illegal_items};
trace: [
  "PlaceIllegalItems(num=3) [5]", "Bribe(amount=2) [8]",
  "InspectionFeedback(will_inspect=True) [1]", "Bribe(amount=1) [7]",
  "InspectionFeedback(will_inspect=False) [0]", "Bribe(amount=0) [6]",
  "InspectionFeedback(will_inspect=False) [0]", "Bribe(amount=0) [6]",
  "InspectionFeedback(will_inspect=True) [1]",
]
