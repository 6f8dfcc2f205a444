# Strategy III's template for sip.abnf. It is model-written, before any phone was measured; the
# paper's came from an expert user.
fields:
  # Numbers that a phone converts, and then counts or allocates by.
  body-length: [boundary, own_rule]
  sequence-number: [boundary, own_rule]
  hops-left: [boundary]
  port: [boundary, own_rule]
  payload-type: [boundary, own_rule]
  clock-rate: [boundary]
  # Strings that it keeps, and copies into replies and logs.
  display-name: [repeat, boundary]
  user: [repeat, boundary, own_rule]
  call-word: [repeat, boundary]
  tag-id: [repeat]
  branch-id: [repeat]
  codec: [repeat, own_rule]
  # Structures that choose which code runs.
  method: [own_rule]
  uri: [own_rule, other_rule]
  hop: [own_rule]
  header: [own_rule, repeat]
  media-section: [own_rule, repeat]
  attribute: [own_rule, repeat]
