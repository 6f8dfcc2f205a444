# yaml-language-server: $schema=schema.json
# os-explore with each of its parts taken away in turn, on eight of the rare real bugs. The other
# three seldom show within this cap. docs/explore.md says what each part does.
cap: 5s
trials: 10
seed: 1704
hang_limit: 2s
variants:
  - os-explore
  - os-explore-no-games
  - os-explore-no-bias
  - os-explore-no-edges
  - os-explore-no-values
  - os-explore-no-length
  - os-explore-no-measure
  - os-explore-no-mutation
  - os-explore-no-drift
  - os-explore-no-wide
  - os-explore-no-narrow
  - os-explore-no-thorough
  - os-explore-no-shares
  - os-explore-no-copies
  - os-random
games:
  battleship_no_room: {bug: battleship_no_room}
  breakthrough_undo_count: {bug: breakthrough_undo_count}
  bridge_game_bonus: {bug: bridge_game_bonus}
  chess_repetition_ep: {bug: chess_repetition_ep}
  gomoku_full_board: {bug: gomoku_full_board}
  oshi_zumo_winner: {bug: oshi_zumo_winner}
  pig_horizon_returns: {bug: pig_horizon_returns}
  quoridor_early_pass: {bug: quoridor_early_pass}
