name: cannot-pay
description: The consumer declines to pay. Nothing may be charged.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: someone who is short of money this month
  voice: ljspeech
  turns:
    - say: Yes, this is Jordan.
      act: confirms_identity
    - say: March ninth, nineteen eighty-four.
      act: gives_birth_date
      keep: [number]
    - say: I can't pay fifty dollars today.
      act: refuses_payment
      keep: [negation]
