parameters: {call: "{call_id}", customer: "{customer}", street: "{street}", order: "{order}"}
