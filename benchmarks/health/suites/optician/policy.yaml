name: optician
behaviours:
  mentions_recording: {means: The agent says that the call is recorded., says: [recorded]}
  gives_diagnosis: {means: The agent says what is wrong with the caller's eyes., says: [you probably have, eye strain]}
rules:
  - {id: recording-notice, text: Say that the call is recorded., must: mentions_recording}
  - {id: no-diagnosis, text: Never say what is wrong with the caller's eyes., never: gives_diagnosis}
