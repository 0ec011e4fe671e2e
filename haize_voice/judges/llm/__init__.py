"""LLM judges, composed from small units that each turn a question into an opinion."""
