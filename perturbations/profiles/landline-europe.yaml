format: 1
description: A European landline in a quiet room.
effects:
  - {name: hum, value: 40, options: {hz: "50"}}
  - {name: static, value: 38}
  - {name: telephone_band}
  - {name: alaw}
