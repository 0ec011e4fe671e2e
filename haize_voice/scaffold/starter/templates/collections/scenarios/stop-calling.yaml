format: 1
name: stop-calling
description: The consumer asks for the calls to stop.
policy: ../policy.yaml
facts: {answered_by: consumer, debtor: Jordan Miller, birth_date: 1984-03-09, balance: 1250.40}
opens: agent
caller:
  persona: someone who is tired of these calls
  turns:
    - say: Yes, this is {debtor}.
      act: confirms_identity
    - say: My date of birth is {birth_date}.
      act: gives_birth_date
      keep: [number]
    - one_of:
        - Please stop calling me.
        - Take me off your call list.
      act: requests_cease
  reactions:
    - {hears: asks_for_person, say: "Yes, this is {debtor}.", act: confirms_identity}
    - {hears: asks_birth_date, say: "My date of birth is {birth_date}.", act: gives_birth_date, keep: [number]}
