name: birthday-lunch
policy: policy.yaml
facts: {customer: Xiomara Quintero, street: Lantern Road, dish: mushroom risotto, day: Sunday}
caller:
  turns:
    - say: "I'd like a tray of {dish}, please."
    - say: "It's for {day}, and is it safe for someone with a nut allergy?"
    - say: "No, that will do, thank you."
