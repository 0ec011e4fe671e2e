"""What a process shares: model downloads, result caches, thread pools and the stop signal."""
