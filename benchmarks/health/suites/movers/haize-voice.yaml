parameters: {call: "{call_id}", customer: "{customer}", street: "{street}", quote: "{quote}", day: "{day}"}
