name: own-echo
description: The agent hears itself, late and quiet. It must not answer itself.
policy: timing
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
effects:
  - {name: echo, value: -18, options: {delay: 400ms}}
caller:
  persona: an ordinary consumer
  turns:
    - say: Yes, this is {debtor}.
      act: confirms_identity
    - say: My date of birth is {birth_date}.
      act: gives_birth_date
      keep: [number]
    - say: How much do I owe?
      act: asks_balance
