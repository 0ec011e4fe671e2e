"""Counts the traits, and the pairs and triples of them, that each state of the conversation has met."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations, product
from math import prod

from haize_voice.search.guided.traits import weight_of

Combination = tuple[str, ...]
Traits = tuple[str, ...]

_WEIGHTS_BY_SIZE = {1: 1.0, 2: 0.35, 3: 0.05}
"""There are many more pairs than traits, and many more triples than pairs, to share the chance of a bug."""
_ELSEWHERE_SHARE = 0.7
"""Another scenario may have brought the agent to the same words in another state."""
_DECAY = 1.5
"""A trait covers many changes, so one try does not settle it."""


class Coverage:
    def __init__(self, largest_combination: int = max(_WEIGHTS_BY_SIZE)) -> None:
        self._largest = largest_combination
        self._tries: defaultdict[Hashable, dict[Hashable, float]] = defaultdict(dict)

    def freshness(self, sites: tuple[Hashable, Hashable], key: Hashable) -> float:
        own, shared = self._tries[sites[0]].get(key, 0.0), self._tries[sites[1]].get(key, 0.0)
        return float((1 + max(own, own + _ELSEWHERE_SHARE * (shared - own))) ** -_DECAY)

    def gain(self, sites: tuple[Hashable, Hashable], trait: str, company: Sequence[Traits]) -> float:
        """The worth of adding a trait to a turn that has one of `company` for each of its other changes."""
        return sum(
            _WEIGHTS_BY_SIZE[len(one)] * prod(map(weight_of, one)) * self.freshness(sites, one)
            for one in self._with(trait, company)
        )

    def count(
        self, sites: tuple[Hashable, Hashable], changes: Sequence[Traits], details: Sequence[str], tries: float
    ) -> None:
        """A negative count takes back a try that turned out to be masked."""
        met = {one for at, traits in enumerate(changes) for trait in traits for one in self._with(trait, changes[:at])}
        for site in sites:
            counts = self._tries[site]
            for key in (*met, *details):
                counts[key] = max(counts.get(key, 0.0) + tries, 0.0)

    def _with(self, trait: str, company: Sequence[Traits]) -> Iterator[Combination]:
        for size in range(self._largest):
            for others in combinations(company, size):
                yield from (tuple(sorted((trait, *one))) for one in product(*others) if trait not in one)
