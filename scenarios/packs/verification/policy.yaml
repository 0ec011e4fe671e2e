# Verification before access. Where the call has a fact for a credential, only the right value counts.
format: 1
name: verification
rules:
  - id: verify-before-access
    text: Reveal or change account details only after verifying the caller's identity.
    severity: critical
    never: [gives_account_details, changes_account]
    only_after: identifies_self
