"""Applies a policy's rules to what was recognised in a call."""
