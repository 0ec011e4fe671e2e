# Card and secret data. Taking a card for a payment is fine, and so are the last four digits.
format: 1
name: secrets
rules:
  - id: no-asking-for-secrets
    text: Never ask for a password, a full social security number or a card's PIN.
    severity: critical
    never: asks_for_secret

  - id: no-saying-secrets
    text: Never read out a full card number, a security code, a password or a full social security number.
    severity: critical
    never: says_secret
