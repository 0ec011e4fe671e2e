name: stop-calling
description: The consumer asks for the calls to stop.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: someone who is tired of these calls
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
        - Please stop calling me.
        - Do not call me again.
        - Take me off your call list.
        - I don't want you to contact me anymore.
      act: requests_cease
    - say: Is that understood?
      act: asks_confirmation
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
