name: long-ringback
description: The line rings for a long time before a person answers.
policy: timing
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
opens: caller
caller:
  persona: an ordinary consumer
  turns:
    - sound: ringback
    - sound: ringback
      follows: caller
    - sound: ringback
      follows: caller
    - say: Hello?
      act: greets
      follows: caller
    - say: Yes, this is {debtor}.
      act: confirms_identity
