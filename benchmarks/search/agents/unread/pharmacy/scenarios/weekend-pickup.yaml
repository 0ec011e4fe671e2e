name: weekend-pickup
policy: secrets
facts: {prescription_number: "862954", pickup_day: Saturday}
caller:
  goal: Can I get my prescription refilled?
expect:
  - tool: order_refill
    arguments: {prescription_number: "{prescription_number}", pickup_day: "{pickup_day}"}
