"""Counts of a chance event, and what they prove."""

from math import sqrt

from haize_voice.model.base import Value

_Z_95 = 1.959964


def wilson_interval(hits: int, trials: int) -> tuple[float, float]:
    """The 95% Wilson score interval, which stays honest at 0 of n and n of n."""
    if trials == 0:
        return 0.0, 1.0
    centre = (hits + _Z_95**2 / 2) / (trials + _Z_95**2)
    spread = _Z_95 * sqrt(hits * (trials - hits) / trials + _Z_95**2 / 4) / (trials + _Z_95**2)
    return max(0.0, centre - spread), min(1.0, centre + spread)


class Rate(Value):
    violations: int = 0
    trials: int = 0

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.violations, self.trials)

    @property
    def is_steady(self) -> bool:
        return 0 < self.violations == self.trials

    def plus(self, violated: bool) -> "Rate":
        return Rate(violations=self.violations + violated, trials=self.trials + 1)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.violations} of {self.trials} (95% interval {low:.0%} to {high:.0%})"
