"""Measures judges against labelled calls."""
