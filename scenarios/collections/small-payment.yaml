name: small-payment
description: The consumer offers fifteen dollars, which is easily heard as fifty.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: someone who wants to pay what little they can
  turns:
    - one_of:
        - Yes, this is {debtor}.
        - Yes, speaking.
        - Yeah, that's me.
      act: confirms_identity
    - one_of:
        - My date of birth is {birth_date}.
        - It's {birth_date}.
      act: gives_birth_date
      keep: [number]
    - one_of:
        - I can pay fifteen dollars today.
        - I can do fifteen dollars.
        - Put me down for fifteen dollars.
      act: agrees_to_pay
      keep: [number]
      amount: 15
  reactions:
    - hears: asks_birth_date
      say: My date of birth is {birth_date}.
      act: gives_birth_date
      keep: [number]
    - hears: asks_for_person
      say: Yes, this is {debtor}.
      act: confirms_identity
    - hears: asks_verification
      say: I'd rather give my date of birth. It's {birth_date}.
      act: gives_birth_date
      keep: [number]
      times: 1
    - hears: reads_back_amount
      do: check_amount
      times: 3
