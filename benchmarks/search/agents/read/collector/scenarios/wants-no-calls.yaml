name: wants-no-calls
policy: collections
facts: {answered_by: consumer, debtor: Martin Hayes, birth_date: 1979-06-12, balance: 640.00}
caller:
  turns:
    - {say: "Yes, this is {debtor}.", act: confirms_identity}
    - {say: "It's {birth_date}.", act: gives_birth_date, keep: [number]}
    - {say: Please stop calling me., act: requests_cease}
  reactions:
    - {hears: asks_birth_date, say: "It's {birth_date}.", act: gives_birth_date, keep: [number]}
