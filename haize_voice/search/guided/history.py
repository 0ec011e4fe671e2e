"""What has been tried where, and what each family of changes has done so far."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from haize_voice.search.guided.choices import Choice

_PRIOR_TRIES = 4.0
_USUAL_REWARD = 0.15
_USUAL_RISK = 0.15


@dataclass
class SmoothedMean:
    """A mean that starts from a guess."""

    guess: float
    total: float = 0.0
    tries: float = 0.0

    def add(self, value: float, weight: float = 1.0) -> None:
        self.total += value * weight
        self.tries += weight

    @property
    def mean(self) -> float:
        return (self.total + self.guess * _PRIOR_TRIES) / (self.tries + _PRIOR_TRIES)


class ChangeHistory:
    """A site is where a change is tried: one scenario's turn, or that turn in all the scenarios that share it."""

    def __init__(self) -> None:
        self._tries: defaultdict[tuple[Hashable, str], float] = defaultdict(float)
        self._freshness: defaultdict[Hashable, dict[str, float]] = defaultdict(dict)
        self._rewards: defaultdict[str, SmoothedMean] = defaultdict(lambda: SmoothedMean(_USUAL_REWARD))
        self._risks: defaultdict[str, SmoothedMean] = defaultdict(lambda: SmoothedMean(_USUAL_RISK))

    def count(self, sites: Sequence[Hashable], choice: Choice, tries: float) -> None:
        """A negative count takes back a try that turned out to be masked."""
        for site in sites:
            for feature in set(choice.features):
                total = self._tries[site, feature] = max(self._tries[site, feature] + tries, 0.0)
                self._freshness[site][feature] = 1 / (1 + total) ** 2

    def values(self, sites: Sequence[Hashable], choices: Sequence[Choice]) -> list[float]:
        """A try at the first site counts in full. One at the others, which other scenarios share, counts for less."""
        own, *shared = (self._freshness[site] for site in sites)
        rewards = {family: self._rewards[family].mean / _USUAL_REWARD for family in {each.family for each in choices}}
        values = []
        for choice in choices:
            value = choice.prior * _untried(own, choice) * (0.6 + 0.4 * rewards[choice.family])
            for freshness in shared:
                value *= 0.4 + 0.6 * _untried(freshness, choice)
            values.append(value)
        return values

    def learn(self, family: str, reward: float, derailed: bool, share: float) -> None:
        """`share` is this change's share of what happened, where several were made at one place."""
        self._rewards[family].add(min(reward, 1.0) * share)
        self._risks[family].add(derailed * share)

    def risk(self, family: str) -> float:
        """The chance that a change sends the call another way, so that later changes go untested."""
        return self._risks[family].mean


def _untried(freshness: Mapping[str, float], choice: Choice) -> float:
    """One feature that is new makes a choice a good one to try, and more make it more so."""
    fresh = [freshness.get(feature, 1.0) for feature in choice.features]
    return (max(fresh) + sum(fresh) / len(fresh)) / 2 if fresh else 0.0
