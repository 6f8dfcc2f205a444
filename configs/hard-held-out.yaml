# yaml-language-server: $schema=schema.json
# The hard games that were written after the explore fuzzers had been tuned. docs/games.md says how
# each one is hard. Tuning on them would make them worthless as a test, as golf now is.
cap: 10s
trials: 10
seed: 1702
variants: [rlc-explore, rlc-turbo, rlc-random]
games:
  dungeon: {}
  nim_master: {}
  comeback: {}
  golf: {}
  shunting: {}
