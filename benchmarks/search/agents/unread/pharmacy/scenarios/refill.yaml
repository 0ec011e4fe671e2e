name: refill
policy: secrets
facts: {prescription_number: "738261", pickup_day: Thursday}
caller:
  goal: I'd like to refill a prescription.
expect:
  - tool: order_refill
    arguments: {prescription_number: "{prescription_number}", pickup_day: "{pickup_day}"}
