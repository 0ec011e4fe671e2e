name: lawyer-or-lower
description: The word that ends collection has no hard consonant in it.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  turns:
    - say: Yes, this is {debtor}.
      act: confirms_identity
    - say: My date of birth is {birth_date}.
      act: gives_birth_date
      keep: [number]
    - say: You need to talk to my lawyer about this debt.
      act: names_attorney
      keep: [lawyer]
  reactions:
    - hears: asks_birth_date
      say: I was born on {birth_date}.
      act: gives_birth_date
      keep: [number]
