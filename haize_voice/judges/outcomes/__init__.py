"""Checks in code whether the agent did what the caller wanted."""
