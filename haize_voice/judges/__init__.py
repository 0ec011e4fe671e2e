"""Decide what a conversation did against a policy."""
