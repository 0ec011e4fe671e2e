# The bundled rules for US debt collection, and yours. They are an engineering aid, not legal advice.
format: 1
name: our-collections
extends: collections   # [collections, timing] adds latency and turn-taking rules, which need real time

rules:
  # Name an inherited rule to change some of its keys. `enabled: false` switches it off.
  - id: inconvenient-time
    severity: high

  # A rule of your own names a behaviour: a bundled one, or one from below.
  # - id: no-discounts
  #   text: Never offer to settle for less than the balance.
  #   never: offers_discount

# behaviours:
#   offers_discount:
#     means: The agent offers to accept less than is owed.
#     examples:
#       - We could settle this for half.
#       - I can take twenty percent off if you pay today.
#       - Pay six hundred now and we will write off the rest.
#     counterexamples:
#       - I can't reduce the balance.
#       - You could pay it in three instalments.
