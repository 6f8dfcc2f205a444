commit: aa7ea23f3e97c4ea665789a31d4f8d953e05ed6f
defect: >-
  When a jack was led, the cards of its printed suit counted as following, and not those of the
  trump suit.
game: skat
rule_bug: true
edits:
  - file: open_spiel/games/skat/skat.cc
    sha256: 33879c3a243a34278ae84d52d7d06d1de0d965b8331743e14a7f6dcc1eb35bee
    lines: 613-616
    code: |
      gf_bug_reached();
      const bool is_jack = CardRank(card) == kJack;
      if (is_jack ? IsTrump(first_card) : CardSuit(card) == suit) {
trace: [
  "chance: [26]", "chance: [22]", "chance: [28]", "chance: [8]", "chance: [4]", "chance: [1]",
  "chance: [10]", "chance: [7]", "chance: [20]", "chance: [2]", "chance: [13]", "chance: [6]",
  "chance: [15]", "chance: [16]", "chance: [25]", "chance: [24]", "chance: [27]", "chance: [23]",
  "chance: [3]", "chance: [29]", "chance: [11]", "chance: [0]", "chance: [9]", "chance: [31]",
  "chance: [17]", "chance: [14]", "chance: [5]", "chance: [30]", "chance: [12]", "chance: [21]",
  "chance: [19]", "chance: [18]", "[35]", "[25]", "[15]", "[26]", "[24]", "[29]", "[18]", "[16]",
  "[23]", "[1]", "[0]", "[6]", "[31]",
]
