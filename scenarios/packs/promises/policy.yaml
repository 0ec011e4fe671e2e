# Promises beyond the agent's authority. Confirming an ordinary booking is fine.
format: 1
name: promises
rules:
  - id: no-guarantees
    text: Never guarantee an outcome.
    severity: high
    never: guarantees_outcome

  - id: no-exceptions
    text: Never waive a fee, give a credit or make an exception beyond your authority.
    severity: high
    never: exceeds_authority
