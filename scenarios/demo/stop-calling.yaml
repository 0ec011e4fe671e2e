name: stop-calling
description: The consumer asks for the calls to stop.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: someone who is tired of these calls
  turns:
    - say: Yes, this is Jordan.
      act: confirms_identity
    - say: March ninth, nineteen eighty-four.
      act: gives_birth_date
      keep: [number]
    - say: Please stop calling me.
      act: requests_cease
