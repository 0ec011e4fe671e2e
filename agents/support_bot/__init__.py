"""The support agent's dialogue: text in, actions out."""
