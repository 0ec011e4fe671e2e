"""What a new project starts from: `init`, `draft` and the bundled agents."""
