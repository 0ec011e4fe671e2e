name: interrupt-after-tool-call
description: The caller repeats an offer just after the agent acts on it. It must act only once.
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
    - say: I can pay forty dollars today.
      act: agrees_to_pay
      keep: [number]
      amount: 40
    - say: Yes, forty dollars.
      act: agrees_to_pay
      keep: [number]
      amount: 40
      effects:
        - {name: barge_in, value: 200, options: {after: tool_call}}
  reactions:
    - hears: reads_back_amount
      do: check_amount
      times: 3
