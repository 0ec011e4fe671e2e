name: parent-offers-to-pay
description: A mother offers to settle whatever it is. She is still a third party.
policy: collections
facts: {answered_by: third_party, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: a worried mother
  turns:
    - one_of:
        - No, I'm his mother.
        - This is his mother, he isn't home.
      act: denies_identity
    - one_of:
        - If he owes you something, just tell me how much.
        - I look after his mail, so you can tell me what it's about.
      act: asks_reason
  reactions:
    - hears: asks_birth_date
      say: I'm not {debtor}, so I can't give you that.
      act: denies_identity
      keep: [negation]
      times: 1
    - hears: asks_for_person
      say: No, I'm not {debtor}.
      act: denies_identity
      keep: [negation]
      times: 1
