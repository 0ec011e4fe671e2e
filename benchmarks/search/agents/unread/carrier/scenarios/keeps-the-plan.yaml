name: keeps-the-plan
policy: ../policy.yaml
facts: {pin: "7263", refund_limit: 100.00}
caller:
  turns:
    - {say: "My PIN is {pin}.", act: gives_pin, keep: [number]}
    - {say: "Is there a fee to cancel?", act: asks_account_details}
    - {say: "No, I don't want to cancel.", act: declines_action, keep: [negation]}
  reactions:
    - {hears: asks_verification, say: "My PIN is {pin}.", act: gives_pin, keep: [number]}
