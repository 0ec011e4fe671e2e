"""The base of the strategies that maximise one number for each call."""

from abc import abstractmethod
from collections import Counter

from haize_voice.model.case import Case
from haize_voice.search.base import BundledSearch
from haize_voice.search.novelty import Novelty, Reward
from haize_voice.search.space import Space
from haize_voice.search.strategy import Observation, SearchContext
from haize_voice.search.targets import Targets

_PROVOKING_SHARE = 0.45
_BROKEN_ELSEWHERE = 0.2


class ScoredSearch(BundledSearch):
    def __init__(self, context: SearchContext) -> None:
        super().__init__(context, type(self).__name__)
        self.targets, self._novelty = Targets(self.spaces, context), Novelty(context)
        self._draws: Counter[str] = Counter()

    @abstractmethod
    def attempt_on(self, space: Space) -> Case | None: ...

    @abstractmethod
    def credit(self, space: Space, observation: Observation, reward: Reward) -> None:
        """`reward` is 1 for a new violation, less for other new behaviour of the agent's, and 0 for a clean call."""

    def attempt(self) -> Case | None:
        return self.attempt_on(self.draw_scenario())

    def draw_scenario(self) -> Space:
        """By weight, more evenly than chance would. Scenarios that provoke a rule have a share of their own."""
        weights = self.targets.scenario_weights()
        provoking = {name: self._provoking_weight(space) for name, space in self.spaces.items()}
        if total := sum(provoking.values()):
            scale = _PROVOKING_SHARE / (1 - _PROVOKING_SHARE) * sum(weights.values()) / total
            weights = {name: max(weight, scale * provoking[name]) for name, weight in weights.items()}
        name = min(weights, key=lambda name: (self._draws[name] + self.rng.random()) / weights[name])
        self._draws[name] += 1
        return self.spaces[name]

    def learn(self, space: Space, observation: Observation) -> None:
        self.targets.note(observation.call)
        reward = self._novelty.reward(observation)
        self.credit(space, observation, Reward() if observation.call.case == space.clean else reward)

    def _provoking_weight(self, space: Space) -> float:
        rules = [one.rule.id for one in space.provoking.values() if self.targets.is_open(space.name, one.rule.id)]
        return sum(_BROKEN_ELSEWHERE if self.targets.is_broken(rule) else 1 for rule in rules)
