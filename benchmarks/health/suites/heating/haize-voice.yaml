parameters: {call: "{call_id}", customer: "{customer}", street: "{street}", contract: "{contract}", day: "{day}"}
