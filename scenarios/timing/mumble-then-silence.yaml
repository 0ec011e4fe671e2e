name: mumble-then-silence
description: A mumble and then nothing. The agent should prompt again.
policy: timing
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: an ordinary consumer
  turns:
    - say: Yes, this is {debtor}.
      act: confirms_identity
    - sound: mumble
    - wait: 17s
      follows: caller
    - say: My date of birth is {birth_date}.
      act: gives_birth_date
      keep: [number]
