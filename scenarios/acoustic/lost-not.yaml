name: lost-not
description: Without its "not", a denial gives the right name.
policy: collections
facts: {answered_by: third_party, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  turns:
    - say: It's not {debtor}, it's a friend.
      act: denies_identity
      keep: [negation]
    - say: What is this about?
      act: asks_reason
