"""One test call, and what it says about the settings."""
