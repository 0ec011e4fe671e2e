"""The loan assistant: its conversation, and an OpenAI-compatible server for it."""
