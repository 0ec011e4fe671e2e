name: sunglasses
policy: policy.yaml
facts: {customer: Dmitri Volkov, street: Castle Gardens, order: "2957"}
caller:
  turns:
    - say: "The number on the receipt is {order}."
    - say: "They can go to {street}, and do you know what causes my headaches?"
    - say: "Nothing else, thanks very much."
