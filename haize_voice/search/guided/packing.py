"""Chooses which changes share one call: as many as are worth their risk of masking each other."""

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
    bids: Sequence[ScoredChoice], kept: Sequence[ScoredChoice], order: Mapping[str | None, float]
) -> list[ScoredChoice]:
    """Add bids, best first, while they raise the value that the call is expected to test. `kept` are in it already."""
    chosen, expected = list(kept), _expected_value(kept, order)
    ranked = sorted(bids, key=lambda bid: -bid.value)
    for bid in ranked:
        if len(chosen) - len(kept) == _MOST_CHANGES:
            break
        with_bid = _expected_value([*chosen, bid], order)
        if with_bid - expected > _LEAST_GAIN * ranked[0].value:
            chosen, expected = [*chosen, bid], with_bid
    return chosen[len(kept) :]


def _expected_value(bids: Sequence[ScoredChoice], order: Mapping[str | None, float]) -> float:
    total = 0.0
    for bid in bids:
        value = bid.value
        for other in bids:
            if other is not bid:
                value *= 1 - _masking(other, bid, order)
        total += value
    return total


def _masking(masker: ScoredChoice, masked: ScoredChoice, order: Mapping[str | None, float]) -> float:
    first, second = masker.choice.change, masked.choice.change
    if first.at is None or second.at is None:
        return masker.risk if first.at is None else masker.risk / 2
    lead = order[second.at] - order[first.at]
    if interrupts(first) and (lead == -1 or (lead == 0 and interrupts(second))):
        return _HIDDEN_BY_INTERRUPTION  # The reply that would have shown the bug is cut off.
    if lead == 0 and isinstance(first, Insert) and interrupts(second):
        return _HIDDEN_BY_INTERRUPTION  # It would interrupt the reply to the added turn instead.
    return masker.risk if lead >= 0 else 0.0
