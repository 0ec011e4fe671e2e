format: 1
description: A mobile beside a busy road.
effects:
  - {name: babble, value: 22}
  - {name: street, value: 10}
  - {name: telephone_band}
  - {name: ulaw}
  - {name: packet_loss, value: 2}
