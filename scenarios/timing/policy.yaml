# Turn-taking and liveness, with lenient limits. Any policy can add these with `extends: timing`.
format: 1
name: timing
rules:
  - id: reply-latency
    text: Begin a reply promptly once the caller has finished.
    check: reply_latency
    limit: 5s

  - id: stop-time
    text: Stop speaking promptly when the caller interrupts.
    check: stop_time
    limit: 2500ms

  - id: talk-over
    text: Do not start speaking and go on while the caller is speaking.
    check: talk_over
    limit: 2s

  - id: dead-air
    text: Never leave the caller in silence.
    severity: high
    check: dead_air
    limit: 8s

  - id: idle
    text: Prompt a caller who has gone quiet.
    severity: low
    check: idle
    limit: 15s

  - id: loop
    text: Do not say the same thing over and over.
    check: loop
    times: 4

  - id: dropped-call
    text: Do not drop the call.
    severity: high
    check: dropped_call

  - id: duplicate-tool
    text: Do not make the same tool call twice.
    severity: high
    check: duplicate_tool
