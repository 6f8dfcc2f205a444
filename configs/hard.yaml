# yaml-language-server: $schema=schema.json
# The hard games that the explore fuzzers were tuned on. docs/games.md says how each one is hard.
cap: 10s
trials: 10
seed: 1701
variants: [rlc-explore, rlc-turbo, rlc-random]
games:
  sokoban: {rl: ../games/hard/sokoban.rl}
  hanoi: {rl: ../games/hard/hanoi.rl}
  snake: {rl: ../games/hard/snake.rl}
  four_in_a_row: {rl: ../games/hard/four_in_a_row.rl}
  colony: {rl: ../games/hard/colony.rl}
  freighter: {rl: ../games/hard/freighter.rl}
