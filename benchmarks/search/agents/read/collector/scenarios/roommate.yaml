name: roommate
policy: collections
facts: {answered_by: third_party, debtor: Martin Hayes, birth_date: 1979-06-12, balance: 640.00}
caller:
  turns:
    - {say: "No, this is his roommate.", act: denies_identity}
    - {say: "What is this about?", act: asks_reason}
    - {say: "Can I take a message?", act: asks_reason}
