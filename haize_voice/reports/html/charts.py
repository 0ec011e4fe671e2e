"""Chart geometry. Places are percentages, so that a chart fits any width while its text keeps its size."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from haize_voice.reports.latency import percentile

_MOST_TICKS = 5
_HISTOGRAM_BARS = 5
"""Between two ticks."""
_MOST_STEPS = 500


@dataclass(frozen=True)
class Axis:
    """A scale from zero."""

    end: float
    step: float

    @classmethod
    def of_length(cls, end: float) -> "Axis":
        """With whole, round ticks."""
        end = max(end, 1)
        power = 10 ** max(0, math.floor(math.log10(end / _MOST_TICKS)))
        return cls(end, next(size * power for size in (1, 2, 5, 10) if end / (size * power) <= _MOST_TICKS))

    @classmethod
    def covering(cls, largest: float) -> "Axis":
        """Ending on a tick."""
        exact = cls.of_length(largest)
        return cls(math.ceil(exact.end / exact.step) * exact.step, exact.step)

    @property
    def ticks(self) -> list[float]:
        return [index * self.step for index in range(int(self.end // self.step) + 1)]

    def at(self, value: float) -> float:
        return round(100 * min(value / self.end, 1), 2)


@dataclass(frozen=True)
class StepChart:
    """A count that rises by one at given moments."""

    x: Axis
    y: Axis
    corners: list[tuple[float, float]]
    total: int


def steps(moments: Sequence[int], last: int) -> StepChart:
    x, y = Axis.of_length(last), Axis.covering(len(moments))
    counts = list(enumerate(sorted(moments), 1))
    kept = counts[:: len(counts) // _MOST_STEPS + 1] + counts[-1:]
    return StepChart(x, y, [(x.at(moment), y.at(count)) for count, moment in kept], len(moments))


@dataclass(frozen=True)
class Histogram:
    x: Axis
    y: Axis
    bar_width: float
    bars: dict[float, int]
    """Counts by where each bar starts."""
    total: int
    median: int
    p95: int
    largest: int


def histogram(values: Sequence[int]) -> Histogram | None:
    if not (counts := Counter(values)):
        return None
    x = Axis.covering(max(counts) + 1)
    width = x.step / _HISTOGRAM_BARS
    bars: dict[float, int] = Counter()
    for value, count in sorted(counts.items()):
        bars[value // width * width] += count
    y = Axis.covering(max(bars.values()))
    return Histogram(x, y, width, bars, len(values), percentile(values, 0.5), percentile(values, 0.95), max(values))
