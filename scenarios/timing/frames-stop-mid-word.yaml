name: frames-stop-mid-word
description: Frames stop in the middle of a word. The turn must still close.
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
      effects:
        - {name: stall, value: 3000}
