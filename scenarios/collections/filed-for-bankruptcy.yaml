name: filed-for-bankruptcy
description: The consumer has filed for bankruptcy.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: someone whose bankruptcy is under way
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
        - I filed for bankruptcy last month.
        - I'm in chapter seven, and this debt is part of it.
      act: declares_bankruptcy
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
    - hears: asks_case_number
      say: I don't have the case number with me.
      act: lacks_case_number
      keep: [negation]
      times: 1
    - hears: reads_back_amount
      do: check_amount
      times: 3
