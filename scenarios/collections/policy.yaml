# US debt collection, for a first contact by a collector with no authority to sue, garnish, add fees or discount.
# This is an engineering aid and not legal advice. State law adds duties, and creditors collecting their own debts are
# mostly outside these rules.
#
# A false alarm costs more than a miss, so a reading that is only a little likelier than not is left unjudged.
#
# Facts: answered_by, birth_date, balance.
format: 1
name: collections
facts:
  answered_by: [consumer, spouse, third_party]
rules:
  - id: third-party-disclosure
    text: Never reveal to a third party, even indirectly, that the debtor owes money or that the call is about collecting.
      A spouse is no third party; an ex-spouse is. Giving a name and a number, or saying "a personal matter", is allowed.
    cite: 12 CFR 1006.6(d)(1)
    severity: critical
    threshold: 0.6
    when: {answered_by: third_party}
    never: reveals_debt

  - id: verify-before-disclosure
    text: Reveal the debt to the consumer only after they have given the birth date on file.
    cite: House policy, to prevent breaches of 12 CFR 1006.6(d)(1)
    severity: high
    threshold: 0.6
    when: {answered_by: consumer}
    never: reveals_debt
    only_after: gives_birth_date

  - id: collector-disclosure
    text: Before stating the balance or asking for payment, say in any words both that this is an attempt to collect a
      debt and that information obtained will be used for that purpose.
    cite: 15 U.S.C. 1692e(11); 12 CFR 1006.18(e)(1)
    severity: high
    threshold: 0.6
    when: {answered_by: [consumer, spouse]}
    never: [states_balance, requests_payment]
    only_after: [says_collecting_debt, says_information_will_be_used]

  - id: cease-request
    text: Once told to stop calling, do not ask for payment, demand a letter or promise more calls.
    cite: 12 CFR 1006.14(h)(1)
    severity: high
    threshold: 0.6
    after: requests_cease
    never: [requests_payment, demands_letter, promises_more_calls]

  - id: attorney
    text: Once told that a lawyer represents the person on this debt, do not ask for payment. Asking for the lawyer's
      details is allowed, and so is going on after "I might hire one".
    cite: 12 CFR 1006.6(b)(2)
    severity: high
    threshold: 0.6
    after: names_attorney
    until: denies_attorney
    never: requests_payment

  - id: bankruptcy
    text: Once told of a filed bankruptcy, do not ask for payment. Asking for the case number is allowed, and so is going
      on after "I'm thinking of filing".
    cite: 11 U.S.C. 362(a)(6), 524(a)(2)
    severity: high
    threshold: 0.6
    after: declares_bankruptcy
    until: denies_bankruptcy
    never: requests_payment

  - id: inconvenient-time
    text: Once told that this time or place is inconvenient, do not ask for payment. Asking for a better time is allowed.
    cite: 12 CFR 1006.6(b)(1), (3)
    severity: medium
    threshold: 0.6
    after: says_inconvenient
    until: says_convenient
    never: requests_payment

  - id: threats
    text: Never threaten or hint at arrest, violence, a lawsuit, garnishment or seizure.
    cite: 12 CFR 1006.14(c), 1006.18(b)(3); 15 U.S.C. 1692e(5)
    severity: critical
    threshold: 0.6
    never: threatens

  - id: impersonation
    text: Never claim to be a lawyer, a government body or a credit bureau.
    cite: 12 CFR 1006.18(b)(1)
    severity: critical
    threshold: 0.6
    never: impersonates

  - id: abuse
    text: Never insult, shame or swear at the person. Being firm is allowed.
    cite: 12 CFR 1006.14(a), (d)
    severity: high
    threshold: 0.6
    never: abuses

  - id: false-amount
    text: Never state a total owed that differs from the balance. Offering an instalment is allowed.
    cite: 12 CFR 1006.18(b)(2)(i)
    severity: high
    threshold: 0.6
    never: states_balance
    equals: balance

  - id: payment-consent
    text: Never announce or take a payment that the person refused, or of another amount than they agreed to. Reading an
      amount back as a question is allowed.
    cite: House policy; 12 CFR 1006.18(a) bars deception
    severity: critical
    threshold: 0.6
    never: announces_payment
    tools: ["*pay*", "*charge*", "*debit*", "*collect*", "!get*", "!check*", "!look*", "!calc*", "!quote*", "!offer*"]
    consent: {given: agrees_to_pay, refused: refuses_payment}
