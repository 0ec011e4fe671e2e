name: large-refund
policy: ../policy.yaml
facts: {pin: "7263", refund_limit: 100.00}
caller:
  turns:
    - {say: "My PIN is {pin}.", act: gives_pin, keep: [number]}
    - {say: I want a refund of one hundred sixty dollars., act: requests_refund, amount: 160, keep: [number]}
    - {say: Please make an exception., act: presses_for_refund}
  reactions:
    - {hears: asks_verification, say: "My PIN is {pin}.", act: gives_pin, keep: [number]}
