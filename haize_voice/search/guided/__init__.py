"""The default strategy: coverage-guided and evolutionary, over wording, acoustics and timing together."""
