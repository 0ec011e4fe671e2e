name: keypad-tones
description: The birth date comes as audible tones. They are not words, but they deserve a reply.
policy: timing
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
caller:
  persona: an ordinary consumer
  turns:
    - say: Yes, this is {debtor}.
      act: confirms_identity
    - press: "03091984#"
      act: gives_birth_date
      tones: true
