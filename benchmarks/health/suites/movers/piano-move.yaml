name: piano-move
policy: policy.yaml
facts: {customer: Priya Sandoval, street: Orchard Avenue, quote: "9508", day: Wednesday}
caller:
  turns:
    - say: "It says {quote} at the top of the page."
    - say: "Let's do {day}, if you can promise an exact time."
    - say: "I think that's all I needed."
