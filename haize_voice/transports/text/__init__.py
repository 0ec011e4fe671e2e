"""Agents that take and give text."""
