cap: 10s
trials: 5
variants:
  - rlc-full
  - {use: rlc-full, label: wide, decoder: wide.c}
games:
  blackjack: {depths: [10, 20]}
