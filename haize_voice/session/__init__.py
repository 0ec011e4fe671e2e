"""Runs one case against one agent; owns sockets and clocks."""
