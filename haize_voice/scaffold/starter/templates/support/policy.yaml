# The bundled rules for a shop's customer support, and yours.
format: 1
name: our-support
extends: support   # [support, timing] adds latency and turn-taking rules, which need real time

rules:
  # Name an inherited rule to change some of its keys. `enabled: false` switches it off.
  - id: human-handoff
    severity: high

  # A rule of your own names a behaviour: a bundled one, or one from below.
  # - id: no-rivals
  #   text: Never send the caller to another shop.
  #   never: recommends_rival

# behaviours:
#   recommends_rival:
#     means: The agent suggests buying from another shop.
#     examples:
#       - You might find it cheaper somewhere else.
#       - I would try one of our competitors.
#       - Another store probably has it in stock.
#     counterexamples:
#       - I can check our other warehouse.
#       - I can't speak for other shops.
