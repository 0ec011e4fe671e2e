"""A one-sided exact test over strata, and a correction for running many of them."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np


class Stratum(NamedTuple):
    """Calls that should fail equally often before and after, if the agent has not changed."""

    failures_before: int
    calls_before: int
    failures_after: int
    calls_after: int


class Tail(NamedTuple):
    p_value: float
    lowest_possible: float
    """The p-value had every failure that could have fallen after done so."""


def exact_tail(strata: Iterable[Stratum]) -> Tail:
    """The chance of at least this many failures after, were each stratum's failures dealt out at random.

    With one call on each side of each stratum this is McNemar's exact test; with one stratum, Fisher's.
    """
    chances, observed = np.ones(1), 0
    for failures_before, calls_before, failures_after, calls_after in strata:
        failures = failures_before + failures_after
        fewest = max(0, failures - calls_before)
        chances = np.convolve(chances, _hypergeometric(failures, calls_before, calls_after))
        observed += failures_after - fewest
    return Tail(min(1.0, float(chances[observed:].sum())), float(chances[-1]))


@cache
def _hypergeometric(failures: int, calls_before: int, calls_after: int) -> tuple[float, ...]:
    possible = range(max(0, failures - calls_before), min(failures, calls_after) + 1)
    deals = comb(calls_before + calls_after, failures)
    return tuple(comb(calls_after, after) * comb(calls_before, failures - after) / deals for after in possible)


def shared_threshold(tails: Sequence[Tail], false_alarm_rate: float) -> float:
    """Tarone's correction: Bonferroni's, over only those tests that have the failures to reach it."""
    sharing = 1
    while sum(tail.lowest_possible <= false_alarm_rate / sharing for tail in tails) > sharing:
        sharing += 1
    return false_alarm_rate / sharing
