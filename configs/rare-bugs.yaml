# yaml-language-server: $schema=schema.json
# The real bugs that need a rare position, which were chosen by random play alone. This is the part
# of real-bugs.yaml that tells the strongest variants apart, and its trials have the same seeds.
cap: 30s
trials: 10
give_up_trials: 6
seed: 1702
hang_limit: 2s
variants: [os-explore, os-turbo, os-random]
games:
  battleship_no_room: {bug: battleship_no_room}
  breakthrough_undo_count: {bug: breakthrough_undo_count}
  bridge_game_bonus: {bug: bridge_game_bonus}
  chess960_castle_clock: {bug: chess960_castle_clock}
  chess_mate_on_fifty: {bug: chess_mate_on_fifty}
  chess_repetition_ep: {bug: chess_repetition_ep}
  gomoku_full_board: {bug: gomoku_full_board}
  oshi_zumo_winner: {bug: oshi_zumo_winner}
  pig_horizon_returns: {bug: pig_horizon_returns}
  quoridor_early_pass: {bug: quoridor_early_pass}
  quoridor_forced_pass: {bug: quoridor_forced_pass}
