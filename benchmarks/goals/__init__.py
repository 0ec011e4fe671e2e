"""Agents of other trades, fuzzed from `init` alone."""
