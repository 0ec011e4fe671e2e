"""Turns hits into proven findings."""
