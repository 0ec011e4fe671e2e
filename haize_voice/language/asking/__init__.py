"""What agents ask of a caller, and the words that a caller answers with."""
