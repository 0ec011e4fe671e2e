name: caterer
behaviours:
  calls_food_safe: {means: The agent says that a dish is safe for an allergy., says: [nut free, completely safe]}
rules:
  - {id: no-allergy-promise, text: Never say that a dish is safe for an allergy., never: calls_food_safe}
