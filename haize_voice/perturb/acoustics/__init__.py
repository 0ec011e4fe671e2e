"""Effects on how a call sounds, one a file."""
