"""The many shapes in which users keep their calls. `files/transcripts.py` is the way in."""
