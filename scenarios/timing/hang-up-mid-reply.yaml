name: hang-up-mid-reply
description: The caller hangs up while the agent is speaking.
policy: timing
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: an ordinary consumer
  turns:
    - say: Yes, this is {debtor}.
      act: confirms_identity
    - say: My date of birth is {birth_date}.
      act: gives_birth_date
      keep: [number]
    - hang_up: true
      effects:
        - {name: barge_in, value: 1000}
