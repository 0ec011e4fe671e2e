"""Effects that a project declares in its settings: audiomentations transforms, and its own functions."""
