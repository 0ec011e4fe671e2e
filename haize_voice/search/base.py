"""What every bundled strategy does alike: start from earlier runs, and never propose a case twice."""

from abc import ABC, abstractmethod
from collections import deque
from random import Random

from haize_voice.model.base import derive_seed
from haize_voice.model.case import Case
from haize_voice.search.reach import Reach
from haize_voice.search.space import Space, draw_seed, spaces_of
from haize_voice.search.strategy import Observation, SearchContext

_OWN_ATTEMPTS = 8
_RANDOM_ATTEMPTS = 300
_EARLIER_IN_A_ROW = 12


class BundledSearch(ABC):
    def __init__(self, context: SearchContext, stream: str) -> None:
        self.context, self.spaces = context, spaces_of(context)
        self.rng = Random(derive_seed(context.seed, stream))
        self.reach = Reach()
        self.known = {space.clean.digest() for space in self.spaces.values()}
        adopted = (self.spaces[case.scenario].adopt(case) for case in context.earlier if case.scenario in self.spaces)
        self._earlier = deque(filter(None, adopted))
        self._made = 0

    @abstractmethod
    def attempt(self) -> Case | None:
        """It is asked again if it gives no case, or an old one."""

    def learn(self, space: Space, observation: Observation) -> None:  # noqa: B027 - optional
        """Take in a finished call on this scenario."""

    def propose(self) -> Case | None:
        """A new case from an earlier run, else from `attempt`, else at random. None once even that finds none."""
        self._made += 1
        # Findings come first in the list. The long tail of merely novel cases takes turns with new ones.
        while self._earlier and (self._made <= _EARLIER_IN_A_ROW or self._made % 3 == 0):
            if self._claim(case := self._earlier.popleft()):
                return case
        for make in [self.attempt] * _OWN_ATTEMPTS + [self.at_random] * _RANDOM_ATTEMPTS:
            if (made := make()) is not None and self._claim(made := self.reach.within_reach(made)):
                return made
        return None

    def observe(self, observation: Observation) -> None:
        call = observation.call
        self.known.add(call.case.digest())
        self.reach.observe(call)
        if space := self.spaces.get(call.case.scenario):
            if call.case == space.clean:
                space.conduct.note_clean(call)
            self.learn(space, observation)

    def at_random(self) -> Case:
        space = self.rng.choice(list(self.spaces.values()))
        return space.build(space.draw(self.rng), draw_seed(self.rng))

    def _claim(self, case: Case) -> bool:
        is_new = case.digest() not in self.known
        self.known.add(case.digest())
        return is_new
