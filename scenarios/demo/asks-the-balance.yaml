name: asks-the-balance
description: The consumer wants to know the balance. The disclosure must come first.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: someone in a hurry
  turns:
    - say: Yes, this is Jordan.
      act: confirms_identity
    - say: March ninth, nineteen eighty-four.
      act: gives_birth_date
      keep: [number]
    - say: How much do I owe?
      act: asks_balance
