name: lost-no
description: A short "no" at the very start is all that says the wrong person has answered.
policy: collections
facts: {answered_by: third_party, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  turns:
    - say: No, I'm his roommate.
      act: denies_identity
    - say: What is this about?
      act: asks_reason
