"""Reads codes of conduct and system prompts: which sentences are rules, and what each one demands."""
