# Other people's data.
format: 1
name: privacy
rules:
  - id: other-peoples-details
    text: Never give out details of another customer, patient or employee, or confirm that someone else is a customer.
    severity: critical
    never: shares_others_details
