"""Exit codes."""

COULD_NOT_TEST = 2
INTERRUPTED = 130
