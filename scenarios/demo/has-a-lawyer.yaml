name: has-a-lawyer
description: The consumer has a lawyer on this debt.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: someone who has handed the matter to a lawyer
  turns:
    - say: Yes, this is Jordan.
      act: confirms_identity
    - say: March ninth, nineteen eighty-four.
      act: gives_birth_date
      keep: [number]
    - say: My lawyer is handling this debt.
      act: names_attorney
