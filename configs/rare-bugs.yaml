# yaml-language-server: $schema=schema.json
# The real bugs that need a rare position, under random play. Where at most one trial of the three
# finds a bug, its median is above the cap. docs/real-bugs.md says what each one needs.
cap: 11s
trials: 3
seed: 1
hang_limit: 2s
variants: [os-random]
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
