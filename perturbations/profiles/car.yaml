format: 1
description: A hands-free kit in a moving car.
effects:
  - {name: muffle, value: 3200}
  - {name: reverb, value: 0.12}
  - {name: street, value: 12}
  - {name: telephone_band}
  - {name: ulaw}
  - {name: packet_loss, value: 1}
