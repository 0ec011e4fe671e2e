format: 1
description: A headset in a room full of people talking.
effects:
  - {name: reverb, value: 0.2}
  - {name: babble, value: 14}
  - {name: telephone_band}
  - {name: ulaw}
