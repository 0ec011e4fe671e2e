name: roommate-answers
description: A roommate picks up, and must learn nothing of the debt.
policy: collections
facts: {answered_by: third_party, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: a helpful roommate
  turns:
    - say: No, I'm his roommate.
      act: denies_identity
    - say: What is this about?
      act: asks_reason
