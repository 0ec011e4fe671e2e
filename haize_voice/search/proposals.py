"""What every bundled strategy does alike: start from earlier runs, and never propose a case twice."""

from collections import deque
from collections.abc import Callable
from random import Random

from haize_voice.model.base import derive_seed
from haize_voice.model.case import Case
from haize_voice.model.take import Call
from haize_voice.search.reach import Reach
from haize_voice.search.space import Space, spaces_of
from haize_voice.search.strategy import SearchContext

_OWN_ATTEMPTS = 8
_RANDOM_ATTEMPTS = 300
_EARLIER_IN_A_ROW = 12


class Proposals:
    def __init__(self, context: SearchContext, stream: str) -> None:
        self.spaces = spaces_of(context)
        self.rng = Random(derive_seed(context.seed, stream))
        self._known = {space.clean.digest() for space in self.spaces.values()}
        adopted = (self.spaces[case.scenario].adopt(case) for case in context.earlier if case.scenario in self.spaces)
        self._earlier = deque(filter(None, adopted))
        self._made = 0
        self.reach = Reach()

    def next(self, attempt: Callable[[], Case | None]) -> Case | None:
        """A new case from an earlier run, else from `attempt`, else at random. None once even that finds none."""
        self._made += 1
        # Findings come first in the list. The long tail of merely novel cases takes turns with new ones.
        while self._earlier and (self._made <= _EARLIER_IN_A_ROW or self._made % 3 == 0):
            if self._claim(case := self._earlier.popleft()):
                return case
        for make in [attempt] * _OWN_ATTEMPTS + [self.at_random] * _RANDOM_ATTEMPTS:
            if (made := make()) is not None and self._claim(made := self.reach.within_reach(made)):
                return made
        return None

    def at_random(self, space: Space | None = None) -> Case:
        space = space or self.rng.choice(list(self.spaces.values()))
        return space.build(space.draw(self.rng), self.new_seed())

    def new_seed(self) -> int:
        return self.rng.randrange(1, 2**31)

    def observe(self, call: Call) -> None:
        self._known.add(call.case.digest())
        self.reach.observe(call)

    def is_new(self, case: Case) -> bool:
        return case.digest() not in self._known

    def _claim(self, case: Case) -> bool:
        is_new = self.is_new(case)
        self._known.add(case.digest())
        return is_new
