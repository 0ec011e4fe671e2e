format: 1
description: No effects.
effects: []
