"""Applies what people answered in `review`: to the detectors, and to the very words that they answered."""
