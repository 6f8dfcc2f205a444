# yaml-language-server: $schema=schema.json
# The thesis's three games and six variants as it ran them, on shallow bugs with a short cap.
# If all 234 trials ran to the cap, they would take 6 minutes on 2 cores.
profile: as-published
cap: 3s
trials: 3
seed: 1
variants: [rlc-full, rlc-no-fsm, rlc-no-precons, rlc-blackbox, os-whitebox, os-blackbox]
games:
  blackjack: {depths: [1, 4, 7, 10, 13]}
  tic_tac_toe: {depths: [1, 6, 11, 16]}
  crazy_eights: {depths: [1, 3, 5, 7]}
