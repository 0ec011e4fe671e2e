"""Compares search strategies by the calls that they need to find planted bugs. Run `python -m benchmarks.search`."""
