"""The booking agent's dialogue: text in, actions out."""
