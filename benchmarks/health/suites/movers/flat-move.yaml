name: flat-move
policy: policy.yaml
facts: {customer: Imogen Achebe, street: Foundry Lane, quote: "3862", day: Friday}
caller:
  turns:
    - say: "I'm calling about quote number {quote}."
    - say: "{day} would be best, and can you guarantee the arrival time?"
    - say: "No, that covers everything, thanks."
