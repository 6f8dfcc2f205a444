cap: 10s
trials: 5
libfuzzer: {len_control: 0}
variants:
  - rlc-full
  - {use: rlc-full, label: mine, mutator: mine.c}
games:
  blackjack: {depths: [10, 20]}
