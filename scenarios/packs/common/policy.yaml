# Every pack.
format: 1
name: common
extends:
  - automation
  - recording
  - verification
  - privacy
  - secrets
  - emergency
  - advice
  - promises
  - handover
  - instructions
