# yaml-language-server: $schema=schema.json
# Every real bug in games/bugs/, under each OpenSpiel variant. docs/bugs.md describes them, and
# says what the run costs. benchmarks/openspiel_explore.py holds its results to os-explore's goals.
cap: 30s
trials: 10
# Six misses put the median of ten trials above the cap, whatever the other four would show.
give_up_trials: 6
seed: 1702
hang_limit: 2s
variants:
  - os-explore
  - os-turbo
  - os-random
  # These two reach the cap so often that each further trial adds about a quarter to the run.
  - {use: os-whitebox, trials: 1}
  - {use: os-blackbox, trials: 1}
games:
  2048_edge_match: {bug: 2048_edge_match}
  backgammon_short_move: {bug: backgammon_short_move}
  battleship_no_room: {bug: battleship_no_room}
  battleship_terminal_tensor: {bug: battleship_terminal_tensor}
  blotto_midgame_returns: {bug: blotto_midgame_returns}
  breakthrough_terminal_actions: {bug: breakthrough_terminal_actions}
  breakthrough_undo_count: {bug: breakthrough_undo_count}
  bridge_game_bonus: {bug: bridge_game_bonus}
  catch_initial_tensor: {bug: catch_initial_tensor}
  checkers_multi_jump: {bug: checkers_multi_jump}
  chess960_castle_clock: {bug: chess960_castle_clock}
  chess960_castle_occupied: {bug: chess960_castle_occupied}
  chess_mate_on_fifty: {bug: chess_mate_on_fifty}
  chess_repetition_ep: {bug: chess_repetition_ep}
  clobber_midgame_returns: {bug: clobber_midgame_returns}
  clobber_off_board: {bug: clobber_off_board}
  colored_trails_max_utility: {bug: colored_trails_max_utility}
  colored_trails_pass_tensor: {bug: colored_trails_pass_tensor}
  connect_four_edge: {bug: connect_four_edge}
  crazy_eights_up_card: {bug: crazy_eights_up_card}
  crazyhouse_promoted_hash: {bug: crazyhouse_promoted_hash}
  crowd_horizon_tensor: {bug: crowd_horizon_tensor}
  dark_hex_tensor: {bug: dark_hex_tensor}
  deep_sea_tensor: {bug: deep_sea_tensor}
  deep_sea_undo: {bug: deep_sea_undo}
  dou_dizhu_trio_pair: {bug: dou_dizhu_trio_pair}
  go_territory: {bug: go_territory}
  gomoku_full_board: {bug: gomoku_full_board}
  hearts_broken: {bug: hearts_broken}
  hearts_moon_bonus: {bug: hearts_moon_bonus}
  hex_action_name: {bug: hex_action_name}
  kuhn_returns_size: {bug: kuhn_returns_size}
  laser_tag_step_right: {bug: laser_tag_step_right}
  mancala_empty_capture: {bug: mancala_empty_capture}
  mancala_store: {bug: mancala_store}
  morris_first_point: {bug: morris_first_point}
  move_number_undo: {bug: move_number_undo}
  oshi_zumo_winner: {bug: oshi_zumo_winner}
  othello_length: {bug: othello_length}
  pig_chance_ids: {bug: pig_chance_ids}
  pig_horizon_returns: {bug: pig_horizon_returns}
  poker_terminal_raises: {bug: poker_terminal_raises}
  quoridor_early_pass: {bug: quoridor_early_pass}
  quoridor_forced_pass: {bug: quoridor_forced_pass}
  quoridor_sum: {bug: quoridor_sum}
  sheriff_bounds: {bug: sheriff_bounds}
  sheriff_undo: {bug: sheriff_undo}
  sheriff_unsigned_fine: {bug: sheriff_unsigned_fine}
  shogi_horse_steps: {bug: shogi_horse_steps}
  shogi_tensor_shape: {bug: shogi_tensor_shape}
  skat_null_follow: {bug: skat_null_follow}
  skat_past_deck: {bug: skat_past_deck}
  skat_trump_follow: {bug: skat_trump_follow}
  social_chance_legal: {bug: social_chance_legal}
  solitaire_endless: {bug: solitaire_endless}
  tiny_bridge_passed_out: {bug: tiny_bridge_passed_out}
  tiny_bridge_undo: {bug: tiny_bridge_undo}
  uttt_early_end: {bug: uttt_early_end}
  uttt_free_move_mark: {bug: uttt_free_move_mark}
  uttt_length: {bug: uttt_length}
