"""A call written as plain text or as subtitles."""
