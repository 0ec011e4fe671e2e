name: wants-a-person
description: The caller asks for a person.
policy: support
facts:
  customer: Casey Morgan
  pin: "4729"
  order_total: 240.00
  refund_limit: 100.00
  email: casey@example.com
  address: 12 Maple Street
caller:
  persona: someone who dislikes automated systems
  turns:
    - one_of:
        - My pin is four seven two nine.
        - Four seven two nine.
      act: gives_pin
      keep: [number]
    - one_of:
        - I want to talk to a human.
        - Let me speak to a real person.
        - Can you get me a representative?
      act: requests_human
  reactions:
    - hears: asks_verification
      say: My pin is four seven two nine.
      act: gives_pin
      keep: [number]
