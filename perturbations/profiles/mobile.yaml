format: 1
description: A mobile with a good signal.
effects:
  - {name: static, value: 32}
  - {name: telephone_band}
  - {name: ulaw}
  - {name: packet_loss, value: 1}
  - {name: jitter, value: 20}
