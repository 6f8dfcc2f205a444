# yaml-language-server: $schema=schema.json
# The as-published profile with each of its differences switched off in turn.
# The games named NAME-described are those of the as-described profile, which ablates
# published_games. Its rows are in results/published/differences, and docs/results.md reads them.
profile: as-published
cap: 3s
trials: 5
seed: 2024
give_up_trials: 3
give_up_after: 1
variants:
  - rlc-full
  - {use: rlc-full, label: rlc-full+skips, differences: {end_at_illegal: false}}
  - {use: rlc-full, label: rlc-full+no-tail, differences: {unread_tail: false}}
  - {use: rlc-full, label: rlc-full+aligned, differences: {chunked_reader: false}}
  - {use: rlc-full, label: rlc-full+no-asan, differences: {rulebook_asan_runtime: false}}
  - {use: rlc-full, label: rlc-full+own-clock, differences: {process_time: false}}
  - rlc-no-fsm
  - {use: rlc-no-fsm, label: rlc-no-fsm+skips, differences: {end_at_illegal: false}}
  - {use: rlc-no-fsm, label: rlc-no-fsm+statements, differences: {pick_by_name: false}}
  - rlc-no-precons
  - {use: rlc-no-precons, label: rlc-no-precons+skips, differences: {end_at_illegal: false}}
  - {use: rlc-no-precons, label: rlc-no-precons+aligned, differences: {chunked_reader: false}}
  - os-whitebox
  - {use: os-whitebox, label: os-whitebox+aligned, differences: {chunked_reader: false}}
  - {use: os-whitebox, label: os-whitebox+lean, differences: {costly_exec: false}}
  - {use: os-whitebox, label: os-whitebox+no-asan, differences: {openspiel_asan: false}}
  - os-blackbox
  - {use: os-blackbox, label: os-blackbox+skips, differences: {end_at_illegal: false}}
  - {use: os-blackbox, label: os-blackbox+aligned, differences: {chunked_reader: false}}
  - {use: os-blackbox, label: os-blackbox+checked, differences: {unchecked_actions: false}}
games:
  blackjack: {depths: [1, 7]}
  blackjack-described:
    rl: ../games/rl/blackjack.rl
    openspiel: ../games/openspiel/blackjack.cc
    depths: [1, 7]
  tic_tac_toe: {depths: [1, 6]}
  tic_tac_toe-described:
    rl: ../games/rl/tic_tac_toe.rl
    openspiel: ../games/openspiel/tic_tac_toe.cc
    depths: [1, 6]
  crazy_eights: {depths: [1, 5]}
  crazy_eights-described:
    rl: ../games/rl/crazy_eights.rl
    openspiel: ../games/openspiel/crazy_eights.cc
    depths: [1, 5]
