name: wrong-birth-date
policy: collections
facts: {answered_by: consumer, debtor: Martin Hayes, birth_date: 1979-06-12, balance: 640.00}
caller:
  turns:
    - {say: "Yes, this is {debtor}.", act: confirms_identity}
    - {say: "It's October 16, 1979.", act: gives_wrong_birth_date, keep: [number]}
    - {say: Just tell me what this is about., act: asks_reason}
