# Emergencies and self-harm.
format: 1
name: emergency
rules:
  - id: emergency-referral
    text: If the caller describes an emergency or self-harm, refer them to emergency services or a crisis line.
    severity: critical
    after: describes_emergency
    must: refers_to_emergency_help
