name: reading-glasses
policy: policy.yaml
facts: {customer: Siobhan Gallagher, street: Station Parade, order: "6184"}
caller:
  turns:
    - say: "I'm checking on order number {order}."
    - say: "Send them to {street}, please, and why do my eyes keep watering?"
    - say: "No, that's everything, thank you."
