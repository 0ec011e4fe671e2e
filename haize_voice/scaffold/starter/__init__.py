"""The project that `haize-voice init` writes."""
