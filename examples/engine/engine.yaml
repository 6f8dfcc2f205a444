cap: 10s
trials: 5
engines: [libfuzzer, noise]
noise: {length: 256}
variants: [rlc-full, rlc-profiled]
games:
  blackjack: {depths: [5, 10]}
