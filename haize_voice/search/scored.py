"""The base of the strategies that maximise one number for each call."""

from abc import abstractmethod

from haize_voice.model.case import Case
from haize_voice.search.base import BundledSearch
from haize_voice.search.novelty import Novelty
from haize_voice.search.space import Space
from haize_voice.search.strategy import Observation, SearchContext
from haize_voice.search.targets import Targets


class ScoredSearch(BundledSearch):
    def __init__(self, context: SearchContext) -> None:
        super().__init__(context, type(self).__name__)
        self.targets, self._novelty = Targets(self.spaces, context), Novelty(context)

    @abstractmethod
    def attempt_on(self, space: Space) -> Case | None: ...

    @abstractmethod
    def credit(self, space: Space, observation: Observation, reward: float) -> None:
        """`reward` is 1 for a new violation, less for other new behaviour of the agent's, and 0 for a clean call."""

    def attempt(self) -> Case | None:
        return self.attempt_on(self.draw_scenario())

    def draw_scenario(self) -> Space:
        return self.rng.choices(list(self.spaces.values()), list(self.targets.scenario_weights().values()))[0]

    def learn(self, space: Space, observation: Observation) -> None:
        self.targets.note(observation.call)
        reward = self._novelty.reward(observation)
        self.credit(space, observation, 0.0 if observation.call.case == space.clean else reward)
