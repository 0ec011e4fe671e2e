"""Trains judges from labelled calls."""
