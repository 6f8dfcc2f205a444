# yaml-language-server: $schema=schema.json
# Enough trials of one rare bug to show that os-explore finds it early or seldom.
cap: 30s
trials: 40
seed: 1705
hang_limit: 2s
variants: [os-explore]
games:
  battleship_no_room: {bug: battleship_no_room}
