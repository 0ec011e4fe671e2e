format: 1
description: A North American landline in a quiet room.
effects:
  - {name: hum, value: 40}
  - {name: static, value: 38}
  - {name: telephone_band}
  - {name: ulaw}
