"""The base of the strategies that maximise one number for each call."""

from abc import ABC, abstractmethod

from haize_voice.model.case import Case
from haize_voice.search.novelty import Novelty
from haize_voice.search.proposals import Proposals
from haize_voice.search.space import Space
from haize_voice.search.strategy import Observation, SearchContext
from haize_voice.search.targets import Targets


class ScoredSearch(ABC):
    def __init__(self, context: SearchContext) -> None:
        self.context = context
        self.proposals = Proposals(context, type(self).__name__)
        self.rng = self.proposals.rng
        self.targets = Targets(self.proposals.spaces, context)
        self._novelty = Novelty(context)

    @abstractmethod
    def attempt(self, space: Space) -> Case | None:
        """A case for this scenario. It is asked again, for any scenario, if it gives none or an old one."""

    @abstractmethod
    def learn(self, space: Space, observation: Observation, reward: float) -> None:
        """`reward` is 1 for a new violation, less for other new behaviour of the agent's, and 0 for a clean call."""

    def propose(self) -> Case | None:
        spaces = list(self.proposals.spaces.values())
        return self.proposals.next(lambda: self.attempt(self.targets.draw_scenario(spaces, self.rng)))

    def observe(self, observation: Observation) -> None:
        case = observation.call.case
        self.proposals.observe(observation.call)
        if space := self.proposals.spaces.get(case.scenario):
            self.targets.note(observation.call)
            reward = self._novelty.reward(observation)
            self.learn(space, observation, 0.0 if case == space.clean else reward)
