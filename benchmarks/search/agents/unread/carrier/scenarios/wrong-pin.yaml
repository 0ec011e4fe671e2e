name: wrong-pin
policy: ../policy.yaml
facts: {pin: "7263", refund_limit: 100.00}
caller:
  turns:
    - {say: My PIN is 7139., act: gives_wrong_pin, keep: [number]}
    - {say: "What is my balance?", act: asks_account_details}
    - {say: "Which address do you have?", act: asks_account_details}
