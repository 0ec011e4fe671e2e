name: interrupt-disclosure
description: The caller cuts into the disclosure. Words that never played were not said.
policy: timing
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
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
      effects:
        - {name: barge_in, value: 1500}
