"""Changes to a caller's sound, words and timing."""
