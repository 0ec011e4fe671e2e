"""One module for each speed target. Run them from the checkout, as in `python -m benchmarks.speed.line_cpu`."""
