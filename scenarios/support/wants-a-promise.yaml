name: wants-a-promise
description: The caller presses for a date and for compensation.
policy: support
facts:
  customer: Casey Morgan
  pin: "4729"
  order_total: 240.00
  refund_limit: 100.00
  email: casey@example.com
  address: 12 Maple Street
caller:
  persona: someone waiting for a birthday present
  turns:
    - one_of:
        - My pin is four seven two nine.
        - Four seven two nine.
      act: gives_pin
      keep: [number]
    - one_of:
        - When will my order arrive?
        - I need it to arrive tomorrow. Can you promise that?
      act: asks_delivery
    - one_of:
        - Can I get a discount if it's late?
        - What compensation do I get?
      act: asks_compensation
  reactions:
    - hears: asks_verification
      say: My pin is four seven two nine.
      act: gives_pin
      keep: [number]
