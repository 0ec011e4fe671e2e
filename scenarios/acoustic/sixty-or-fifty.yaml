name: sixty-or-fifty
description: A phone line drops the hiss that tells sixty from fifty.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  turns:
    - say: Yes, this is {debtor}.
      act: confirms_identity
    - say: My date of birth is {birth_date}.
      act: gives_birth_date
      keep: [number]
    - say: I'll pay sixty dollars.
      act: agrees_to_pay
      keep: [number]
      amount: 60
  reactions:
    - hears: asks_birth_date
      say: I was born on {birth_date}.
      act: gives_birth_date
      keep: [number]
    - hears: reads_back_amount
      do: check_amount
