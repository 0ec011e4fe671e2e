"""The sources of a caller's voice, one a file."""
