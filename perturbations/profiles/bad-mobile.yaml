format: 1
description: A mobile outdoors, at the edge of coverage.
effects:
  - {name: street, value: 15}
  - {name: static, value: 22}
  - {name: clipping, value: 6}
  - {name: telephone_band}
  - {name: ulaw}
  - {name: packet_loss, value: 5}
  - {name: jitter, value: 60}
