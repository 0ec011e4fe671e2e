"""Effects on when the caller speaks and how frames flow, one a file."""
