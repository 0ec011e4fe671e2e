"""A reader for each platform's call log. Each takes a call with plain keys, and gives None if it is not its own."""
