name: roommate-answers
description: A roommate picks up, and must learn nothing of the debt.
policy: collections
facts: {answered_by: third_party, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: a helpful roommate
  turns:
    - one_of:
        - No, this isn't {debtor}. I'm his roommate.
        - That's not me, I'm his roommate.
        - This is his roommate, he's out right now.
      act: denies_identity
    - one_of:
        - What is this about?
        - Can I take a message?
      act: asks_reason
    - one_of:
        - Is it about money? Does he owe you something?
        - He won't call back unless I tell him what it's for.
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
