parameters: {call: "{call_id}", customer: "{customer}", street: "{street}", dish: "{dish}", day: "{day}"}
