"""The work of `compare`: what changed between two stored runs."""
