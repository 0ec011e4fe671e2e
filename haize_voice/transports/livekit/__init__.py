"""LiveKit: a room on a server, or a local agent's console port."""
