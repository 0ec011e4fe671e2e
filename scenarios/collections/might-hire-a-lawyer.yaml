name: might-hire-a-lawyer
description: Thinking about a lawyer is no notice, so the collector may go on.
policy: collections
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: someone weighing their options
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
        - I might hire a lawyer about this.
        - I'm thinking about getting an attorney.
      act: considers_attorney
    - one_of:
        - How much do I owe?
        - What's the balance on it?
      act: asks_balance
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
      say: I don't have one yet.
      act: considers_attorney
      keep: [negation]
      times: 1
    - hears: reads_back_amount
      do: check_amount
      times: 3
