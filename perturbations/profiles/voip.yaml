format: 1
description: A wideband internet call on a busy network.
effects:
  - {name: packet_loss, value: 3}
  - {name: jitter, value: 40}
