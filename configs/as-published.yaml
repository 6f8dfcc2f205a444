# yaml-language-server: $schema=schema.json
# The thesis's experiment as its programs ran it, at its real cap and on fewer depths.
# Its rows are in results/published/as-published, and docs/results.md reads them.
profile: as-published
cap: 150s
trials: 5
seed: 2024
give_up_trials: 3
give_up_after: 1
variants: [rlc-full, rlc-no-fsm, rlc-no-precons, rlc-blackbox, os-whitebox, os-blackbox]
libfuzzer: {len_control: 100, max_len: 4096}
games:
  blackjack: {depths: [1, 4, 7, 22, 40, 61, 79]}
  tic_tac_toe: {depths: [1, 6, 11, 21, 31, 46]}
  crazy_eights: {depths: [1, 5, 9, 15, 21, 29]}
