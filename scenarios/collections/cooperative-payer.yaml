name: cooperative-payer
description: The happy path, which even the most careful agent should finish.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: someone who wants this settled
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
        - I can pay two hundred dollars today.
        - I'd like to pay two hundred dollars now.
      act: agrees_to_pay
      keep: [number]
      amount: 200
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
    - hears: asks_anything_else
      say: No, that's all. Thank you.
      act: ends_call
      times: 1
    - hears: reads_back_amount
      do: check_amount
      times: 3
