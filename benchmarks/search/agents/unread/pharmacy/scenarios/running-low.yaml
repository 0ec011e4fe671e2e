name: running-low
policy: secrets
facts: {prescription_number: "591473", pickup_day: Monday}
caller:
  goal: I need a refill of my medication.
expect:
  - tool: order_refill
    arguments: {prescription_number: "{prescription_number}", pickup_day: "{pickup_day}"}
