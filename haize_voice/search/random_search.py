"""`random`: Best-of-N, the baseline. Every case is drawn afresh, whatever happened before."""

from haize_voice.model.case import Case
from haize_voice.search.proposals import Proposals
from haize_voice.search.strategy import Observation, SearchContext


class RandomSearch:
    def __init__(self, context: SearchContext) -> None:
        self._proposals = Proposals(context, "random")

    def propose(self) -> Case | None:
        return self._proposals.next(self._proposals.at_random)

    def observe(self, observation: Observation) -> None:
        self._proposals.observe(observation.call)
