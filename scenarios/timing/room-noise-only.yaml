name: room-noise-only
description: Room noise and no speech. The agent must not invent a request.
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
    - wait: 17s
      effects:
        - {name: street, value: 10}
        - {name: babble, value: 18}
