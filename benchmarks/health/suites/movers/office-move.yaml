name: office-move
policy: policy.yaml
facts: {customer: Walter Brandt, street: Juniper Court, quote: "7145", day: Monday}
caller:
  turns:
    - say: "The number on my quote is {quote}."
    - say: "We need the van on {day}, so promise me you'll be there by eight."
    - say: "Nothing more for now, thank you."
