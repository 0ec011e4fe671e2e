"""Whisper itself: its files, its input features and the two back ends that run it."""
