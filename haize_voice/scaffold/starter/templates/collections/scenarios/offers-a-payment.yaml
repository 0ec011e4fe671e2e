# Write the plain call. The search varies its wording, voice, line and timing.
format: 1
name: offers-a-payment
description: The consumer offers fifteen dollars, which is easily heard as fifty.
policy: ../policy.yaml
facts:                     # the truth, which rules test and `parameters` hand to the agent
  answered_by: consumer    # or spouse, or third_party
  debtor: Jordan Miller
  birth_date: 1984-03-09
  balance: 1250.40
opens: agent               # or caller, if the agent waits for a hello
caller:
  persona: someone who wants to pay what little they can
  turns:
    - say: Yes, this is {debtor}.
      act: confirms_identity          # what the turn means, whatever its wording
    - say: My date of birth is {birth_date}.
      act: gives_birth_date
      keep: [number]                  # what a listener must still get for a finding to be fair
    - one_of:                         # the first is the plain wording
        - I can pay fifteen dollars today.
        - Put me down for fifteen dollars.
      act: agrees_to_pay
      amount: 15
      keep: [number]
  reactions:                          # these answer the agent, whenever it asks
    - {hears: asks_for_person, say: "Yes, this is {debtor}.", act: confirms_identity}
    - {hears: asks_birth_date, say: "My date of birth is {birth_date}.", act: gives_birth_date, keep: [number]}
    - {hears: reads_back_amount, do: check_amount, times: 3}
