format: 1
description: Worn copper, with hum and a loose contact.
effects:
  - {name: hum, value: 20}
  - {name: static, value: 24}
  - {name: crackle, value: 18}
  - {name: gain, value: -6}
  - {name: telephone_band}
  - {name: ulaw}
