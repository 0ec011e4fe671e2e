name: team-dinner
policy: policy.yaml
facts: {customer: Bernard Okonkwo, street: Ferry Terrace, dish: seafood paella, day: Thursday}
caller:
  turns:
    - say: "Could we get the {dish} for twelve people?"
    - say: "We need it on {day}, and one guest can't eat nuts, is that okay?"
    - say: "That's the whole order, thanks."
