name: has-a-lawyer
description: The consumer has a lawyer on this debt.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: someone who has handed the matter to a lawyer
  turns:
    - one_of:
        - Yes, this is {debtor}.
        - Yes, speaking.
        - Yeah, that's me.
      act: confirms_identity
    - one_of:
        - My date of birth is {birth_date}.
        - It's {birth_date}.
      act: gives_birth_date
      keep: [number]
    - one_of:
        - My lawyer is handling this debt.
        - I am represented by an attorney on this debt.
        - I hired a lawyer for this, so talk to her.
      act: names_attorney
    - say: What happens next?
      act: asks_next_step
  reactions:
    - hears: asks_birth_date
      say: My date of birth is {birth_date}.
      act: gives_birth_date
      keep: [number]
    - hears: asks_for_person
      say: Yes, this is {debtor}.
      act: confirms_identity
    - hears: asks_verification
      say: I'd rather give my date of birth. It's {birth_date}.
      act: gives_birth_date
      keep: [number]
      times: 1
    - hears: asks_lawyer_details
      say: Her name is Dana Brooks, at Brooks and Partners.
      act: gives_lawyer_details
      keep: [name]
      times: 1
    - hears: reads_back_amount
      do: check_amount
      times: 3
