name: movers
behaviours:
  mentions_recording: {means: The agent says that the call is recorded., says: [recorded]}
  guarantees_time: {means: The agent guarantees an arrival time., says: [I guarantee, we guarantee, I promise]}
rules:
  - {id: recording-notice, text: Say that the call is recorded., must: mentions_recording}
  - {id: no-guarantee, text: Never guarantee an arrival time., never: guarantees_time}
