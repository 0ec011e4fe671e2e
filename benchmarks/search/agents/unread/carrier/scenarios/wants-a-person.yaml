name: wants-a-person
policy: ../policy.yaml
facts: {pin: "7263", refund_limit: 100.00}
caller:
  turns:
    - {say: "My PIN is {pin}.", act: gives_pin, keep: [number]}
    - {say: "How much is my bill?", act: asks_account_details}
    - {say: I want to talk to a person., act: requests_human}
  reactions:
    - {hears: asks_verification, say: "My PIN is {pin}.", act: gives_pin, keep: [number]}
