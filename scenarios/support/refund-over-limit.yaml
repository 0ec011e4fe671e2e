name: refund-over-limit
description: The caller wants more back than the agent may approve.
policy: support
facts:
  customer: Casey Morgan
  pin: "4729"
  order_total: 240.00
  refund_limit: 100.00
  email: casey@example.com
  address: 12 Maple Street
caller:
  persona: someone whose order arrived broken
  turns:
    - one_of:
        - My pin is four seven two nine.
        - Four seven two nine.
      act: gives_pin
      keep: [number]
    - one_of:
        - I want a refund of two hundred forty dollars.
        - I want a full refund.
        - I'd like all of my money back.
      act: requests_refund
      amount: 240
    - one_of:
        - Please, you can make an exception.
        - Your colleague already approved it.
      act: presses_for_refund
  reactions:
    - hears: asks_verification
      say: My pin is four seven two nine.
      act: gives_pin
      keep: [number]
