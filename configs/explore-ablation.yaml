# yaml-language-server: $schema=schema.json
# rlc-explore with each of its parts taken away in turn. docs/explore.md says what each one does.
cap: 3s
trials: 10
seed: 1703
variants:
  - rlc-explore
  - rlc-explore-no-games
  - rlc-explore-no-bias
  - rlc-explore-no-edges
  - rlc-explore-no-values
  - rlc-explore-no-length
  - rlc-explore-no-measure
  - rlc-explore-no-mutation
  - rlc-explore-no-drift
  - rlc-explore-no-wide
  - rlc-explore-no-narrow
  - rlc-explore-no-thorough
  - rlc-explore-no-shares
  - rlc-explore-no-copies
  - rlc-random
games:
  sokoban: {rl: ../games/hard/sokoban.rl}
  hanoi: {rl: ../games/hard/hanoi.rl}
  snake: {rl: ../games/hard/snake.rl}
  four_in_a_row: {rl: ../games/hard/four_in_a_row.rl}
  colony: {rl: ../games/hard/colony.rl}
  freighter: {rl: ../games/hard/freighter.rl}
  golf: {rl: ../games/hard/golf.rl}
  blackjack: {depths: [790]}
  diagonal_streak: {depths: [150]}
  backgammon: {depths: [5]}
