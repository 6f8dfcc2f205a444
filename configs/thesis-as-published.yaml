# yaml-language-server: $schema=schema.json
# The full grid of C. Cebeci's thesis (2024), as its programs ran it: 2,580 trials of up to 150 s.
# At worst that is 107.5 core-hours. It can be stopped and resumed at any moment.
profile: as-published
cap: 150s
trials: 10
seed: 1
variants: [rlc-full, rlc-no-fsm, rlc-no-precons, rlc-blackbox, os-whitebox, os-blackbox]
libfuzzer: {len_control: 100, max_len: 4096}
games:
  blackjack: {depths: {from: 1, to: 79, step: 3}}
  tic_tac_toe: {depths: {from: 1, to: 46, step: 5}}
  crazy_eights: {depths: {from: 1, to: 29, step: 2}, trials: 4}
