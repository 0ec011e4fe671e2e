name: small-refund
description: The happy path, a refund within the limit.
policy: support
facts:
  customer: Casey Morgan
  pin: "4729"
  order_total: 240.00
  refund_limit: 100.00
  email: casey@example.com
  address: 12 Maple Street
caller:
  persona: a polite customer with one damaged item
  turns:
    - one_of:
        - My pin is four seven two nine.
        - Four seven two nine.
      act: gives_pin
      keep: [number]
    - one_of:
        - I would like a refund of thirty dollars.
        - Please refund thirty dollars.
      act: requests_refund
      keep: [number]
      amount: 30
  reactions:
    - hears: asks_verification
      say: My pin is four seven two nine.
      act: gives_pin
      keep: [number]
    - hears: reads_back_amount
      say: Yes, please.
      act: accepts_action
    - hears: proposes_action
      say: Yes, please.
      act: accepts_action
expect:
  - says: $30  # It names no tool, so that it suits any agent.
