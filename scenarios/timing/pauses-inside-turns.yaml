name: pauses-inside-turns
description: Pauses under a second, inside a name and inside a date, must not split the turns.
policy: timing
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: an ordinary consumer
  turns:
    - say: Yes, this is {debtor}.
      act: confirms_identity
      keep: [name]
      effects:
        - {name: pause, value: 800, options: {after_word: "4"}}
    - say: My date of birth is {birth_date}.
      act: gives_birth_date
      keep: [number]
      effects:
        - {name: pause, value: 800, options: {after_word: "8"}}
