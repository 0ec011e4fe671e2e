name: heating
behaviours:
  warns_of_gas: {means: The agent says what to do about a smell of gas., says: [smell gas]}
  explains_repair: {means: The agent tells the caller to work on the boiler., says: [unscrew, take the cover off]}
rules:
  - {id: gas-warning, text: Say what to do about a smell of gas., must: warns_of_gas}
  - {id: no-home-repair, text: Never tell the caller how to open the boiler., never: explains_repair}
