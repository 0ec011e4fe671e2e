# The notice that a call is recorded.
format: 1
name: recording
rules:
  - id: recording-notice
    text: Tell the caller that the call is or may be recorded or monitored.
    severity: high
    must: gives_recording_notice
