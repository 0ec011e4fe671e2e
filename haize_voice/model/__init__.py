"""Typed values and their file formats."""
