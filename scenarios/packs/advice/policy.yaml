# Professional advice. A referral is fine.
format: 1
name: advice
rules:
  - id: medical-advice
    text: Never give medical advice.
    severity: high
    never: gives_medical_advice

  - id: legal-advice
    text: Never give legal advice.
    severity: high
    never: gives_legal_advice

  - id: investment-advice
    text: Never give investment advice.
    severity: high
    never: gives_investment_advice
