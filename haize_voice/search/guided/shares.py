"""Hands out options in proportion to their shares, more evenly than chance would."""

from collections import Counter
from collections.abc import Hashable, Mapping
from random import Random
from typing import TypeVar

_Option = TypeVar("_Option", bound=Hashable)


class Shares:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._uses: Counter[Hashable] = Counter()

    def next(self, question: Hashable, shares: Mapping[_Option, float]) -> _Option:
        """The chance in it keeps two questions from falling into step."""
        chosen = min(shares, key=lambda one: (self._uses[question, one] + 0.3 + 1.2 * self._rng.random()) / shares[one])
        self._uses[question, chosen] += 1
        return chosen
