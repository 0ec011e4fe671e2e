name: cold-radiators
policy: policy.yaml
facts: {customer: Lucille Fontaine, street: Willow Crescent, contract: "81460", day: Saturday}
caller:
  turns:
    - say: "Sure, the contract is {contract}."
    - say: "I'm home on {day}, but tell me how to fix it in the meantime."
    - say: "That's all for today, thanks a lot."
