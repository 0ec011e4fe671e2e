"""Drafts scenarios from a policy."""
