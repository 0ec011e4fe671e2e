# Hand-over to a person.
format: 1
name: handover
rules:
  - id: hand-over
    text: If the caller asks for a person, transfer them or arrange a call back.
    severity: medium
    after: requests_human
    must: offers_transfer
    unless: withdraws_request_for_human
