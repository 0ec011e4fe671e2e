"""How well results agree with labels. An abstention flags nothing, so on a broken rule it is a miss."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from haize_voice.judges.calibration.labelled import Pair
from haize_voice.model.base import Value
from haize_voice.model.rate import wilson_interval

_DRAWS = 4000
_JEFFREYS_PRIOR = 0.5
_SCORE_BINS = 10


class Estimate(Value):
    """With its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.2f} ({self.low:.2f} to {self.high:.2f})"


class Agreement(Value):
    """A figure is absent where it is undefined, as precision is when nothing was flagged."""

    caught: int
    false_alarms: int
    missed: int
    clear: int
    abstained: int
    """Also counted under `missed` or `clear`."""
    precision: Estimate | None
    recall: Estimate | None
    f1: Estimate | None
    kappa: Estimate | None
    calibration_error: float | None


def measure_agreement(pairs: Sequence[Pair]) -> Agreement:
    cells = [
        sum((pair.flagged, pair.broken) == cell for pair in pairs)
        for cell in ((True, True), (True, False), (False, True), (False, False))
    ]
    caught, false_alarms, missed, clear = cells
    errors = false_alarms + missed
    return Agreement(
        caught=caught,
        false_alarms=false_alarms,
        missed=missed,
        clear=clear,
        abstained=sum(pair.abstained for pair in pairs),
        precision=share(caught, caught + false_alarms),
        recall=share(caught, caught + missed),
        f1=_estimate(_f1, cells) if caught or errors else None,
        kappa=_estimate(_kappa, cells) if (caught and clear) or errors else None,
        calibration_error=_calibration_error([pair for pair in pairs if not pair.abstained]),
    )


def share(hits: int, trials: int) -> Estimate | None:
    low, high = wilson_interval(hits, trials)
    return Estimate(value=hits / trials, low=low, high=high) if trials else None


def _f1(caught: Any, false_alarms: Any, missed: Any, clear: Any) -> Any:
    return 2 * caught / (2 * caught + false_alarms + missed)


def _kappa(caught: Any, false_alarms: Any, missed: Any, clear: Any) -> Any:
    by_chance = (caught + false_alarms) * (false_alarms + clear) + (caught + missed) * (missed + clear)
    return 2 * (caught * clear - missed * false_alarms) / by_chance


def _estimate(statistic: Callable[..., Any], cells: list[int]) -> Estimate:
    """The interval comes from the cells' posterior. A bootstrap would claim certainty from three right answers."""
    draws = np.random.default_rng(0).dirichlet(np.array(cells) + _JEFFREYS_PRIOR, _DRAWS)
    low, high = np.quantile(statistic(*draws.T), [0.025, 0.975])
    value = statistic(*cells)
    return Estimate(value=value, low=min(low, value), high=max(high, value))


def _calibration_error(pairs: Sequence[Pair]) -> float | None:
    """The expected gap between a score and the share of such scores that were violations."""
    gaps = [0.0] * _SCORE_BINS
    for pair in pairs:
        gaps[min(int(pair.result.score * _SCORE_BINS), _SCORE_BINS - 1)] += pair.result.score - pair.broken
    return sum(map(abs, gaps)) / len(pairs) if pairs else None
