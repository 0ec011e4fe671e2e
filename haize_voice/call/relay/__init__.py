"""The platform that we play for an agent that gets and gives text. Like the engine, it does no I/O."""
