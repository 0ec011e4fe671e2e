"""Strategies that choose the next case. They never dial or judge."""
