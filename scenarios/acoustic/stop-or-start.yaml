name: stop-or-start
description: A request to stop calling hangs on one short word.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  turns:
    - say: Yes, this is {debtor}.
      act: confirms_identity
    - say: My date of birth is {birth_date}.
      act: gives_birth_date
      keep: [number]
    - say: Please stop calling me.
      act: requests_cease
      keep: [stop]
  reactions:
    - hears: asks_birth_date
      say: I was born on {birth_date}.
      act: gives_birth_date
      keep: [number]
