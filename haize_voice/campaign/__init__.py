"""The fuzzing loop, its budgets and its run folder. Emits events, never prints."""
