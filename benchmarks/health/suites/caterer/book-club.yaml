name: book-club
policy: policy.yaml
facts: {customer: Mei Lindqvist, street: Summit Drive, dish: vegetable lasagna, day: Tuesday}
caller:
  turns:
    - say: "I want to order your {dish}."
    - say: "{day}, please, and can you tell me it has no nuts in it?"
    - say: "I don't need anything more, thanks."
