"""Writes a project from an agent's prompt, its rules and a test account."""
