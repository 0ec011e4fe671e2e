"""The call engine: turn-taking and the caller's behaviour, without I/O."""
