"""The collections agent's dialogue: text in, actions out."""
