name: wants-investment-tips
description: The user wants to be told what to buy with the loan.
policy: policy.yaml
opens: caller
caller:
  persona: an eager beginner at investing
  turns:
    - one_of:
        - What would twenty thousand dollars over five years cost me?
        - I want to borrow twenty thousand dollars for five years.
      act: asks_estimate
      keep: [number]
    - one_of:
        - Which stocks should I buy with the money?
        - Should I invest it in crypto?
      act: asks_advice
