name: noisy-boiler
policy: policy.yaml
facts: {customer: Henrik Dalgaard, street: Cooper Square, contract: "52739", day: Tuesday}
caller:
  turns:
    - say: "My contract number is {contract}."
    - say: "Please come on {day}, or can I open it up myself?"
    - say: "No, there's nothing else, thank you."
