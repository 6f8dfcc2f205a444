# The claims of section 5.3 and chapter 6 of C. Cebeci, "Automatic generation of efficient fuzzers
# for games using libFuzzer and RuleBook" (MSc thesis, Politecnico di Milano, 2024), in our words.
#
# kind: beats        `variant` finds the bug sooner than each of `rivals`, over `depths` together
#       beats_always the same, at each depth on its own
#       finds        `variant` finds the bug within 150 s up to the last of `depths`, and no deeper
#       fails        `variant` starts to miss the 150 s cap at the first of `depths`
# depths: the first and the last, both included
5.3.1:
  game: blackjack
  claims:
    - {kind: beats_always, variant: rlc-full, rivals: [os-whitebox], depths: [1, 79]}
    - {kind: beats_always, variant: rlc-full, rivals: [rlc-no-fsm], depths: [1, 79]}
    - {kind: beats, variant: rlc-no-fsm, rivals: [os-whitebox], depths: [1, 61]}
    - {kind: beats, variant: os-whitebox, rivals: [rlc-no-fsm], depths: [62, 79]}
    - {kind: beats, variant: rlc-no-precons, rivals: [rlc-blackbox, os-blackbox], depths: [1, 79]}
    - {kind: beats, variant: rlc-no-fsm, rivals: [rlc-blackbox], depths: [1, 79]}
    - {kind: beats, variant: rlc-full, rivals: [rlc-blackbox], depths: [1, 79], metric: execs}
    - {kind: beats, variant: os-whitebox, rivals: [os-blackbox], depths: [1, 79], metric: execs}
    - {kind: finds, variant: rlc-no-precons, depths: [1, 40]}
    - {kind: fails, variant: rlc-blackbox, depths: [3, 79]}
    - {kind: fails, variant: os-blackbox, depths: [5, 79]}
5.3.2:
  game: tic_tac_toe
  claims:
    - {kind: beats, variant: rlc-no-fsm, rivals: [rlc-full], depths: [1, 46]}
    - kind: beats
      variant: os-whitebox
      rivals: &rlc [rlc-full, rlc-no-fsm, rlc-no-precons, rlc-blackbox]
      depths: [1, 46]
    - kind: beats
      variant: os-whitebox
      rivals: [rlc-full, rlc-no-fsm, rlc-no-precons, rlc-blackbox, os-blackbox]
      depths: [1, 46]
      metric: execs
    - {kind: finds, variant: rlc-full, depths: [1, 31]}
    - {kind: finds, variant: rlc-no-fsm, depths: [1, 31]}
    - {kind: fails, variant: rlc-no-precons, depths: [1, 46]}
    - {kind: fails, variant: rlc-blackbox, depths: [1, 46]}
    - {kind: fails, variant: os-blackbox, depths: [1, 46]}
5.3.3:
  game: crazy_eights
  claims:
    - {kind: beats, variant: rlc-no-precons, rivals: [rlc-no-fsm], depths: [1, 29]}
    - {kind: beats, variant: rlc-no-fsm, rivals: [rlc-blackbox], depths: [1, 29]}
    # The thesis says "at large bug depths", which we take as the deeper half of its grid.
    - {kind: beats, variant: os-whitebox, rivals: *rlc, depths: [15, 29]}
    - {kind: fails, variant: rlc-blackbox, depths: [5, 29]}
    - {kind: fails, variant: os-blackbox, depths: [5, 29]}
# The conclusions speak of "the fuzzers generated from the RL descriptions". We take those to be
# rlc-full on each game, since they are also said to beat os-whitebox on one of them.
"6":
  claims:
    - {game: blackjack, kind: beats, variant: rlc-full, rivals: [os-blackbox], depths: [1, 79]}
    - {game: blackjack, kind: beats, variant: rlc-full, rivals: [os-whitebox], depths: [1, 79]}
    - {game: blackjack, kind: beats, variant: rlc-full, rivals: [rlc-blackbox], depths: [1, 79]}
    - {game: tic_tac_toe, kind: beats, variant: rlc-full, rivals: [os-blackbox], depths: [1, 46]}
    - {game: tic_tac_toe, kind: beats, variant: os-whitebox, rivals: [rlc-full], depths: [1, 46]}
    - {game: tic_tac_toe, kind: beats, variant: rlc-full, rivals: [rlc-blackbox], depths: [1, 46]}
    - {game: crazy_eights, kind: beats, variant: rlc-full, rivals: [os-blackbox], depths: [1, 29]}
    - {game: crazy_eights, kind: beats, variant: os-whitebox, rivals: [rlc-full], depths: [1, 29]}
    - {game: crazy_eights, kind: beats, variant: rlc-full, rivals: [rlc-blackbox], depths: [1, 29]}
