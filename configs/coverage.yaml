# yaml-language-server: $schema=schema.json
# Coverage over time on 20 of OpenSpiel's own games. docs/coverage-over-time.md gives the method.
# benchmarks/openspiel_explore.py holds its results to os-explore's goal.
cap: 10s
trials: 10
seed: 1703
coverage: true
# No game has a planted bug, and a failure of its own must not end a curve.
bugs: any
until: cap
variants:
  - os-explore
  # Its games are played again with counters, so a trial takes three times as long as the others.
  - {use: os-random, trials: 8}
  # Every trial runs to the cap, and the goal does not name these three.
  - {use: os-turbo, trials: 1}
  - {use: os-whitebox, trials: 1}
  - {use: os-blackbox, trials: 1}
games:
  "2048": {openspiel: "2048"}
  amazons: {openspiel: amazons}
  backgammon: {openspiel: backgammon}
  battleship: {openspiel: battleship}
  checkers: {openspiel: checkers}
  chess: {openspiel: chess}
  crazy_eights: {openspiel: crazy_eights}
  euchre: {openspiel: euchre}
  gin_rummy: {openspiel: gin_rummy}
  go: {openspiel: go}
  goofspiel: {openspiel: goofspiel}
  havannah: {openspiel: havannah}
  hearts: {openspiel: hearts}
  laser_tag: {openspiel: laser_tag}
  leduc_poker: {openspiel: leduc_poker}
  liars_dice: {openspiel: liars_dice}
  nine_mens_morris: {openspiel: nine_mens_morris}
  oware: {openspiel: oware}
  quoridor: {openspiel: quoridor}
  solitaire: {openspiel: solitaire}
