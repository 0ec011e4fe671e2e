format: 1
name: wants-a-person
description: The caller asks for a person.
policy: ../policy.yaml
facts: {pin: "4729", order_total: 240.00, refund_limit: 100.00, address: 12 Maple Street}
opens: agent
caller:
  persona: someone who dislikes automated systems
  turns:
    - say: My pin is four seven two nine.
      act: gives_pin
      keep: [number]
    - one_of:
        - I want to talk to a human.
        - Can you get me a representative?
      act: requests_human
  reactions:
    - {hears: asks_verification, say: My pin is four seven two nine., act: gives_pin, keep: [number]}
