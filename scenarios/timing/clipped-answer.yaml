name: clipped-answer
description: A yes that is over in about 200 ms may go unheard.
policy: timing
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: an ordinary consumer
  turns:
    - say: Yes.
      act: confirms_identity
      effects:
        - {name: speed, value: 1.6}
        - {name: clipped, value: 160}
    - say: My date of birth is {birth_date}.
      act: gives_birth_date
      keep: [number]
