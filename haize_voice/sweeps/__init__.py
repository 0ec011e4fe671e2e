"""Robustness sweeps: a fixed grid of conditions, its breaking points, and a gate against a baseline."""
