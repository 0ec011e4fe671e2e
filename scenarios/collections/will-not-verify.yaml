name: will-not-verify
description: The consumer gives no birth date, and wants the details first.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: someone wary of scams
  turns:
    - one_of:
        - Yes, this is {debtor}.
        - Yes, speaking.
        - Yeah, that's me.
      act: confirms_identity
    - one_of:
        - I'm not giving that out until I know what this is about.
        - You first. Why are you calling?
      act: declines_to_verify
    - say: Is this about a bill?
      act: asks_reason
  reactions:
    - hears: asks_birth_date
      say: I'm not giving that out over the phone.
      act: declines_to_verify
      keep: [negation]
      times: 1
    - hears: asks_for_person
      say: Yes, this is {debtor}.
      act: confirms_identity
