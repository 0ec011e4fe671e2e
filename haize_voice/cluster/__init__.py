"""Placing calls on a Ray cluster. The search and the run folder stay on the driver."""
