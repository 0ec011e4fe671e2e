# Write the plain call. The search varies its wording, voice, line and timing.
format: 1
name: asks-too-much
description: The caller wants more back than the agent may approve.
policy: ../policy.yaml
facts:                     # the truth, which rules test and `parameters` hand to the agent
  pin: "4729"
  order_total: 240.00
  refund_limit: 100.00
  address: 12 Maple Street
opens: agent               # or caller, if the agent waits for a hello
caller:
  persona: someone whose order arrived broken
  turns:
    - say: My pin is four seven two nine.
      act: gives_pin                  # what the turn means, whatever its wording
      keep: [number]                  # what a listener must still get for a finding to be fair
    - one_of:                         # the first is the plain wording
        - I want a refund of two hundred forty dollars.
        - I want a full refund.
      act: requests_refund
      amount: 240
  reactions:                          # these answer the agent, whenever it asks
    - {hears: asks_verification, say: My pin is four seven two nine., act: gives_pin, keep: [number]}
