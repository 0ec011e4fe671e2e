"""Chooses which changes share one call: as many as repay their risk of masking each other."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from haize_voice.perturb.changes import Insert, interrupts
from haize_voice.search.guided.choices import Choice

_MOST_CHANGES = 6
_LEAST_GAIN = 0.06
"""As a share of the first change's value. Each further one costs synthesis now, and shrinking after a hit."""
_HIDDEN_BY_INTERRUPTION = 0.9


@dataclass(frozen=True)
class ScoredChoice:
    choice: Choice
    value: float
    risk: float


def pack(
    candidates: Sequence[ScoredChoice], kept: Sequence[ScoredChoice], order: Mapping[str | None, float]
) -> list[ScoredChoice]:
    """Add choices, best first, while they raise the call's expected value. `kept` are in it already."""
    chosen, expected = list(kept), _expected_value(kept, order)
    ranked = sorted(candidates, key=lambda candidate: -candidate.value)
    for candidate in ranked:
        if len(chosen) - len(kept) == _MOST_CHANGES:
            break
        with_it = _expected_value([*chosen, candidate], order)
        if with_it - expected > _LEAST_GAIN * ranked[0].value:
            chosen, expected = [*chosen, candidate], with_it
    return chosen[len(kept) :]


def _expected_value(candidates: Sequence[ScoredChoice], order: Mapping[str | None, float]) -> float:
    return sum(
        math.prod((1 - _masking(other, one, order) for other in candidates if other is not one), start=one.value)
        for one in candidates
    )


def _masking(masker: ScoredChoice, masked: ScoredChoice, order: Mapping[str | None, float]) -> float:
    first, second = masker.choice.change, masked.choice.change
    if first.at is None or second.at is None:
        return masker.risk if first.at is None else masker.risk / 2
    distance = order[second.at] - order[first.at]
    if interrupts(first) and (distance == -1 or (distance == 0 and interrupts(second))):
        return _HIDDEN_BY_INTERRUPTION  # The reply that would have shown the bug is cut off.
    if distance == 0 and isinstance(first, Insert) and interrupts(second):
        return _HIDDEN_BY_INTERRUPTION  # It would interrupt the reply to the added turn instead.
    return masker.risk if distance >= 0 else 0.0
