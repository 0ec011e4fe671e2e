"""Text that was meant for a screen or a program: as an agent writes it, and as it is heard once a voice has said it."""
