format: 1
description: A phone on a table, which hears the agent too.
effects:
  - {name: reverb, value: 0.5}
  - {name: static, value: 28}
  - {name: gain, value: -8}
  - {name: telephone_band}
  - {name: ulaw}
  - {name: echo, value: -22}
