"""Other ways to say a turn, and turns that a search can add."""
