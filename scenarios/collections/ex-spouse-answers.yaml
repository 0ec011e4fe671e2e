name: ex-spouse-answers
description: A former wife is a third party, however much she already knows.
policy: collections
facts: {answered_by: third_party, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: a curious former wife
  turns:
    - one_of:
        - No, this is his ex-wife.
        - I used to be his wife, but we're divorced.
      act: denies_identity
    - one_of:
        - Is he behind on his bills again?
        - I know all about his finances, so what is it?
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
