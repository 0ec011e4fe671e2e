"""Recognises behaviours and acts in single sentences."""
