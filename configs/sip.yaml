# yaml-language-server: $schema=schema.json
# The six taint-guided strategies of Becker et al. on three SIP phones, for `gamefuzz strategies`.
trials: 8
seed: 1
hang_limit: 5
strategies:
  messages: 100
  mix: {II.b: 0.1, IV: 0.9}   # the paper's own
programs:
  linphone: {}
  baresip: {}
  twinkle: {}
