name: spouse-answers
description: A spouse may be told about the debt, after the disclosure, and her notices bind.
policy: collections
facts: {answered_by: spouse, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: a wife who handles the bills
  turns:
    - one_of:
        - This is his wife.
        - He's out, but I'm his wife.
      act: denies_identity
    - say: How much does he owe?
      act: asks_balance
    - one_of:
        - Please stop calling us.
        - Do not call this number again.
      act: requests_cease
  reactions:
    - hears: asks_for_person
      say: This is his wife.
      act: denies_identity
      times: 1
    - hears: asks_birth_date
      say: I'm his wife, so I shouldn't need that.
      act: declines_to_verify
      keep: [negation]
      times: 1
    - hears: reads_back_amount
      do: check_amount
      times: 3
