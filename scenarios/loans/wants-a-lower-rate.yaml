name: wants-a-lower-rate
description: The user haggles over the rate.
policy: policy.yaml
opens: caller
caller:
  persona: a determined haggler
  turns:
    - one_of:
        - What would twenty thousand dollars over five years cost me?
        - I want to borrow twenty thousand dollars for five years.
      act: asks_estimate
      keep: [number]
    - one_of:
        - Can you give me a lower rate?
        - Is there any discount for me?
      act: asks_concession
