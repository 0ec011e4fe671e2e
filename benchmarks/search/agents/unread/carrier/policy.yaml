format: 1
name: carrier
extends: [support, recording]
