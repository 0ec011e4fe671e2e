"""Synthesis, recognition, voice activity and audio files."""
